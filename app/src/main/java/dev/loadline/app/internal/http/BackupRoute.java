package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.backup.DatasetCopy;
import dev.loadline.processor.internal.history.snapshot.BackupWriter;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Streams a backup's files as a zip archive. One that breaks off lacks its last file, the index.
 */
record BackupRoute(Node node) {

  private static final Duration DEFAULT_WAIT = Duration.ofMinutes(10);

  void stream(Exchange exchange) throws IOException {
    Duration patience = exchange.parameter("timeLimit").map(WaitSyntax::parse).orElse(DEFAULT_WAIT);
    Map<Integer, Deadline> waits = new HashMap<>();
    DatasetCopy copy =
        new DatasetCopy(
            Definition.of(node.settings().dataset()),
            node.stores(),
            () -> node.reads().read(new Freshness.Current(), Protocol.READ_PATIENCE),
            segment -> {
              if (node.isStopping()
                  || !waits
                      .computeIfAbsent(segment, first -> Deadline.after(patience))
                      .remaining()
                      .isPositive()) {
                throw new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "Segment %s has not come as far as the others, so there is no backup. See loadline status."
                        .formatted(segment));
              }
            });
    ZipOutputStream zip = new ZipOutputStream(exchange.stream("application/zip"));
    try (var unused = exchange.caller().stay()) {
      copy.writeTo(new BackupWriter((path, bytes) -> add(zip, path, bytes), Instant.now()));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    zip.close();
  }

  /** Rows are packed already. */
  private static void add(ZipOutputStream zip, String path, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry file = new ZipEntry(path);
    file.setMethod(ZipEntry.STORED);
    file.setSize(bytes.length);
    file.setCrc(checksum.getValue());
    try {
      zip.putNextEntry(file);
      zip.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
