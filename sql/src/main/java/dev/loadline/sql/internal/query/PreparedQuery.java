package dev.loadline.sql.internal.query;

import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.sql.internal.operator.Execution;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.operator.OperatorCompiler;
import dev.loadline.sql.internal.operator.QueryMemory;
import dev.loadline.sql.internal.operator.ResultRows;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.parallel.QueryResources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A query, or EXPLAIN and a query, that has been checked. Any number of threads may run it. */
public final class PreparedQuery {

  /** All running queries share a quarter of the heap. */
  static final QueryMemory MEMORY = new QueryMemory(Runtime.getRuntime().maxMemory() / 4);

  private static final Pattern EXPLAIN =
      Pattern.compile("(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(EXPLAIN)\\b");
  private static final Column PLAN = new Column("Plan", ColumnType.STRING, false);

  private final Statement statement;
  private final boolean explains;
  private final ResultRows results;
  private final Operator plan;
  private final List<@Nullable Object> values;

  /** Throws a {@link StatementException} for a wrong statement, and for any that is not a query. */
  public PreparedQuery(String sql, List<Table> tables) {
    this(sql, tables, Map.of());
  }

  /** The same, with the types of some parameters, which count from 0. */
  public PreparedQuery(String sql, List<Table> tables, Map<Integer, ColumnType> declared) {
    Matcher explain = EXPLAIN.matcher(sql);
    explains = explain.lookingAt();
    StringBuilder query = new StringBuilder(sql);
    if (explains) {
      // Spaces keep the places that errors name.
      query.replace(explain.start(1), explain.end(1), " ".repeat(explain.group(1).length()));
    }
    statement = Statement.planQuery(query.toString(), tables, declared);
    results = new ResultRows(statement);
    plan = OperatorCompiler.compileQuery(statement);
    values = List.of();
  }

  private PreparedQuery(PreparedQuery query, List<@Nullable Object> values) {
    statement = query.statement;
    explains = query.explains;
    results = query.results;
    plan = query.plan;
    this.values = values;
  }

  /** The types of $1, $2 and so on. */
  public List<ValueType> parameters() {
    return statement.parameters().stream().map(Types::valueType).toList();
  }

  /** The same plan, with a value for each parameter. A misfit is a {@link StatementException}. */
  public PreparedQuery bind(List<? extends @Nullable Object> given) {
    return new PreparedQuery(this, ParameterValues.of(given, statement.parameters()));
  }

  /** No two have the same name. */
  public List<Column> columns() {
    return explains ? List.of(PLAN) : results.columns();
  }

  /** The {@link #columns}' types, with lists told apart from other text. */
  public List<ValueType> columnTypes() {
    List<ValueType> types = new ArrayList<>();
    for (Column column : columns()) {
      RelDataType type = statement.outputs().get(types.size()).type();
      types.add(
          !explains && Types.isList(type) ? Types.valueType(type) : ValueType.of(column.type()));
    }
    return types;
  }

  /**
   * Nothing runs before the cursor is read, but its time starts now.
   *
   * @param now what CURRENT_TIMESTAMP and its like give
   */
  public ResultCursor open(Tables tables, Instant now, Duration timeLimit, long mostRows) {
    ParameterValues.requireAll(values, statement.parameters());
    return new ResultCursor(
        timeLimit,
        mostRows,
        guard -> new Execution(tables::query, now, guard, MEMORY, QueryResources.of(tables)),
        run -> {
          run.evaluation().bindParameters(values);
          return explains ? explanation(run) : run.cursor(plan).map(results::batch);
        });
  }

  private Batches explanation(Execution run) {
    List<String> lines = OperatorCompiler.explain(statement, plan, run);
    Vector text = new Vector(PLAN.type(), lines.size());
    lines.forEach(text::value);
    return Batches.of(List.of(Batch.of(new Vector[] {text}, null)));
  }
}
