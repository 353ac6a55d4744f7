package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.connectors.internal.kafka.KafkaDiskUse;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.processor.internal.history.maintenance.RestoreWindow;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import io.javalin.http.HttpStatus;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** What the dataset takes on disk, and how far back undo reaches. What is unknown is left out. */
record DiskRoute(Node node) {

  void describe(Exchange exchange) throws IOException {
    RestoreWindow undo;
    try {
      undo = node.snapshots().undoReach();
    } catch (SnapshotException | KafkaFaultException e) {
      throw new Problem(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(e.getMessage()));
    }
    long stores = bytesIn(node.stores().folderOf(0).resolveSibling(".").toFile());
    Optional<KafkaDiskUse> kafka = node.snapshots().kafkaDiskUse();
    exchange.respond(
        json -> {
          json.writeNumberField("storeBytes", stores);
          if (kafka.isPresent()) {
            json.writeNumberField("journalBytes", kafka.get().journal());
            json.writeNumberField("commandBytes", kafka.get().commands());
          }
          json.writeNumberField("snapshotBytes", undo.snapshotBytes());
          if (undo.earliestPoint().isPresent()) {
            json.writeStringField("earliestPoint", undo.earliestPoint().get());
          }
        });
  }

  /** A file that RocksDB deletes meanwhile counts as empty. */
  private static long bytesIn(File path) {
    File[] inner = path.listFiles();
    return inner == null ? path.length() : Stream.of(inner).mapToLong(DiskRoute::bytesIn).sum();
  }
}
