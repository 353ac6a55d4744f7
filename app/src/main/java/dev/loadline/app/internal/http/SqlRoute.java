package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.app.internal.query.QueryService;
import dev.loadline.app.internal.query.QueryText;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.query.PreparedQuery;
import dev.loadline.sql.internal.query.ResultCursor;
import dev.loadline.store.internal.batch.Batch;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Ad-hoc queries. */
final class SqlRoute {

  /** Lets a client that is reading hear that the time limit has passed. */
  private static final Duration TIME_TO_READ_WHY = Duration.ofSeconds(1);

  private final Node node;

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
    long limit = exchange.parameter("limit").map(TableRoutes::limit).orElse(Long.MAX_VALUE);
    try (var unused = exchange.caller().stay();
        QueryService.Turn turn = node.queries().admit(exchange.caller(), limits)) {
      PreparedQuery query = turn.prepare(new QueryText(request.sql())).bind(request.parameters());
      ReadRequest.serve(
          exchange,
          node,
          reading -> {
            exchange.caller().limitWrites(limits.time().plus(TIME_TO_READ_WHY));
            try (ResultCursor rows = turn.open(query, reading)) {
              FirstRows first = new FirstRows(() -> next(rows), limit);
              RowsResponse.send(
                  exchange,
                  reading,
                  query.columns(),
                  first,
                  json -> {
                    if (first.hasMore()) {
                      json.writeBooleanField("more", true);
                    }
                  });
            }
          });
    }
  }

  private static @Nullable Batch next(ResultCursor rows) {
    try {
      return rows.next();
    } catch (StatementException e) {
      throw Problem.inSql(HttpStatus.UNPROCESSABLE_CONTENT, e);
    }
  }
}
