package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.node.Node;
import dev.loadline.connectors.internal.watch.WatchStatus;
import dev.loadline.processor.internal.json.JsonText;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** How the watches stand in this node's segments. */
record WatchRoutes(Node node) {

  void list(Exchange exchange) throws IOException {
    exchange.respondWithList("watches", node.watches().statuses(), WatchRoutes::write);
  }

  private static void write(JsonGenerator json, WatchStatus status) throws IOException {
    json.writeStartObject();
    json.writeStringField("watch", status.watch());
    json.writeNumberField("segment", status.segment());
    json.writeStringField("scope", status.scope());
    json.writeStringField("state", status.state().name());
    json.writeNumberField("pendingFiles", status.pendingFiles());
    json.writeStringField("oldest", text(status.oldest()));
    json.writeStringField("firesAt", text(status.firesAt()));
    json.writeStringField("detail", status.detail());
    JsonText.field(json, "lag", status.lag());
    json.writeEndObject();
  }

  private static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.truncatedTo(ChronoUnit.MILLIS).toString();
  }
}
