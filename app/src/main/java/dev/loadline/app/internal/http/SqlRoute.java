package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.Row;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Ad-hoc queries. Calcite loads with the first one. */
final class SqlRoute {

  private static final int MOST_AT_ONCE = 4;
  private static final Duration LONGEST_WAIT_FOR_A_TURN = Duration.ofSeconds(10);

  /** Lets a client that is reading hear that the time limit has passed. */
  private static final Duration TIME_TO_READ_WHY = Duration.ofSeconds(1);

  private final Node node;
  private final Permits turns =
      new Permits(
          MOST_AT_ONCE,
          "The node is running %s queries, which is its limit. This one did not run. Try again."
              .formatted(MOST_AT_ONCE));

  SqlRoute(Node node) {
    this.node = node;
  }

  void query(Exchange exchange) throws IOException {
    SqlRequest request = SqlRequest.of(exchange.body());
    QueryLimits limits =
        new QueryLimits(
            exchange
                .parameter("timeLimit")
                .map(WaitSyntax::parse)
                .orElse(QueryLimits.DEFAULT.time()),
            exchange
                .parameter("maxRows")
                .map(TableRoutes::limit)
                .orElse(QueryLimits.DEFAULT.rows()));
    Duration patience = Collections.min(List.of(limits.time(), LONGEST_WAIT_FOR_A_TURN));
    try (var unused = exchange.caller().stay()) {
      turns.run(exchange, 1, patience, inTurn -> run(inTurn, request, limits));
    }
  }

  private void run(Exchange exchange, SqlRequest request, QueryLimits limits) throws IOException {
    SqlQuery query =
        SqlQuery.prepare(request.sql(), node.settings().dataset().tables())
            .bind(request.parameters().toArray());
    ReadRequest.serve(
        exchange,
        node,
        reading -> exchange.respond(json -> writeResult(json, query, reading, limits, exchange)));
  }

  private static void writeResult(
      JsonGenerator json, SqlQuery query, Reading reading, QueryLimits limits, Exchange exchange)
      throws IOException {
    exchange.caller().limitWrites(limits.time().plus(TIME_TO_READ_WHY));
    RowsJson.writeColumns(json, query.columns());
    json.writeArrayFieldStart("rows");
    try {
      query.run(
          reading,
          Instant.now(),
          new SqlQuery.Limits(limits.time(), limits.rows()),
          row -> writeRow(json, query, row));
    } catch (UncheckedIOException clientLeft) {
      throw clientLeft.getCause();
    } catch (SqlException e) {
      Problem problem = Problem.inSql(HttpStatus.UNPROCESSABLE_CONTENT, e);
      if (exchange.hasBegun()) {
        // Too late for a status. The reason goes last, and the object is never closed.
        json.writeEndArray();
        json.writeObjectFieldStart("error");
        problem.writeFields(json);
        json.writeEndObject();
        json.flush();
        exchange.flush();
      }
      throw problem;
    }
    json.writeEndArray();
  }

  private static void writeRow(JsonGenerator json, SqlQuery query, Row row) {
    try {
      RowsJson.writeRow(json, query.columns(), row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
