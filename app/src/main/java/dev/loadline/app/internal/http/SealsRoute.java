package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.node.Node;
import dev.loadline.processor.internal.seal.Seal;
import java.io.IOException;

/** {@code GET /v1/seals}: what has been signed off. */
record SealsRoute(Node node) {
  void list(Exchange exchange) throws IOException {
    ReadRequest.serve(
        exchange,
        node,
        reading -> exchange.respondWithList("seals", reading.seals(), SealsRoute::write));
  }

  private static void write(JsonGenerator json, Seal seal) throws IOException {
    json.writeStartObject();
    json.writeObjectFieldStart("scope");
    json.writeStringField(seal.column(), seal.value());
    json.writeEndObject();
    json.writeStringField("actor", seal.origin().actor());
    json.writeStringField("reason", seal.origin().reason());
    json.writeStringField("time", seal.origin().time().toString());
    json.writeStringField("token", seal.origin().token().toString());
    json.writeStringField("id", seal.origin().id());
    json.writeEndObject();
  }
}
