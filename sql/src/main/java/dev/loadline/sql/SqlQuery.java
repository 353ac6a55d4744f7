package dev.loadline.sql;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.query.PreparedQuery;
import dev.loadline.sql.internal.query.ResultCursor;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.type.MapRow;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A read-only query, checked and planned once. Any number of threads may run it. */
public final class SqlQuery {

  private final PreparedQuery query;

  /** How long a query may run, and how many rows it may return. */
  public record Limits(Duration time, long rows) {
    public Limits {
      if (!time.isPositive() || rows < 0) {
        throw new IllegalArgumentException(
            "A query's time limit is more than zero, and its limit of rows is zero or more.");
      }
    }
  }

  /**
   * What one of $1, $2 and so on takes, or one ? in their order.
   *
   * @param isList whether it takes any number of such values, as in {@code Id = ANY($1)}
   */
  public record Parameter(ColumnType type, boolean isList) {}

  private SqlQuery(PreparedQuery query) {
    this.query = query;
  }

  /** Throws a {@link SqlException} for a wrong statement, and for any that is not a query. */
  public static SqlQuery prepare(String sql, List<Table> tables) {
    return SqlException.from(() -> new SqlQuery(new PreparedQuery(sql, tables)));
  }

  /** The result's columns. No two have the same name. */
  public List<Column> columns() {
    return query.columns();
  }

  /** Each has the type that its place in the text asks for, or else it is text. */
  public List<Parameter> parameters() {
    return query.parameters().stream()
        .map(each -> new Parameter(each.type(), each.isList()))
        .toList();
  }

  /**
   * This query with a value for each parameter: null, one of its type, text that spells one, or a
   * collection for a list. It is not planned again. A value that does not fit is a {@link
   * SqlException}.
   */
  public SqlQuery bind(@Nullable Object... values) {
    return SqlException.from(() -> new SqlQuery(query.bind(Arrays.asList(values))));
  }

  /**
   * Hands each row over as it is found, on the calling thread. Passing a limit is a {@link
   * SqlException}, which may come after some rows. Interrupting the thread ends the run with a
   * {@link java.util.concurrent.CancellationException}. What {@code tables} and {@code rows} throw
   * passes unchanged.
   *
   * @param now what CURRENT_TIMESTAMP and its like give
   */
  public void run(Tables tables, Instant now, Limits limits, Consumer<Row> rows) {
    List<String> names = columns().stream().map(Column::name).toList();
    try (ResultCursor cursor = query.open(tables, now, limits.time(), limits.rows())) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        for (int at = 0; at < batch.size(); at++) {
          Map<String, @Nullable Object> row = new LinkedHashMap<>();
          for (String name : names) {
            row.put(name, batch.column(row.size()).get(at));
          }
          cursor.checkLimit();
          rows.accept(new MapRow(row));
        }
      }
    } catch (StatementException e) {
      throw SqlException.of(e);
    }
  }
}
