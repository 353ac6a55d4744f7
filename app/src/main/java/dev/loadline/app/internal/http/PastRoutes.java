package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.processor.internal.past.Past;
import dev.loadline.processor.internal.past.RowDiff;
import dev.loadline.processor.internal.past.Trace;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** A table's differences, and its rows' versions. */
record PastRoutes(Node node) {
  void diff(Exchange exchange) throws IOException {
    String table = tableOf(exchange);
    Scope where = ScopeSyntax.parse(exchange.parameters("where"));
    long limit = exchange.parameter("limit").map(TableRoutes::limit).orElse(Long.MAX_VALUE);
    var from = PointParameter.read(exchange, "from", node);
    var to = PointParameter.read(exchange, "to", node);
    var dryRun = PointParameter.read(exchange, "dryRun", node);
    if (from.isPresent() == dryRun.isPresent() || (dryRun.isPresent() && to.isPresent())) {
      throw new IllegalArgumentException(
          "A difference is between two points, as from and perhaps to, or else of one dryRun.");
    }
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          try (Past past = node.reads().past().before(reading)) {
            RowDiff diff =
                from.isPresent()
                    ? past.diff(table, where, from.get(), to)
                    : past.dryRun(table, where, dryRun.orElseThrow());
            FirstRows rows = new FirstRows(diff.rows(), limit);
            RowsResponse.send(
                exchange,
                reading,
                diff.columns(),
                rows,
                json -> json.writeBooleanField("more", rows.hasMore()));
          }
        });
  }

  void trace(Exchange exchange) throws IOException {
    String table = tableOf(exchange);
    Scope where = ScopeSyntax.parse(exchange.parameters("where"));
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          Trace trace;
          try (Past past = node.reads().past().before(reading)) {
            trace = past.trace(table, where);
          }
          Optional<Instant> trimmed = trace.trimmedBefore();
          sayTrimmed(exchange, trimmed);
          RowsResponse.send(
              exchange,
              reading,
              trace.columns(),
              trace.rows(),
              json ->
                  JsonText.optional(
                      json, "trimmedBefore", trimmed.map(Instant::toString).orElse(null)));
        });
  }

  static void sayTrimmed(Exchange exchange, Optional<Instant> before) {
    before.ifPresent(time -> exchange.context().header(Protocol.TRIMMED_HEADER, time.toString()));
  }

  private String tableOf(Exchange exchange) {
    return TableRoutes.table(
            Definition.of(node.settings().dataset()).tables(), exchange.pathParameter("name"))
        .name();
  }
}
