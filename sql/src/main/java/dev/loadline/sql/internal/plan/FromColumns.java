package dev.loadline.sql.internal.plan;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The names that a FROM clause, or a part of one, brings into view.
 *
 * @param columns as {@code *} gives them, so with each column of USING once
 * @param tables each with its own columns
 */
record FromColumns(List<Entry> columns, List<Item> tables) {

  static final FromColumns NONE = new FromColumns(List.of(), List.of());

  /**
   * A column, whose value is the first of its sources that is not null.
   *
   * @param type null where only the validator knows it
   */
  record Entry(String name, @Nullable ColumnType type, List<BoundName> sources) {

    SqlNode at(SqlParserPos place) {
      List<SqlNode> names = sources.stream().<SqlNode>map(source -> source.at(place)).toList();
      return names.size() == 1
          ? names.getFirst()
          : SqlStdOperatorTable.COALESCE.createCall(place, names);
    }
  }

  /** A table by its alias. Its columns are null where only the validator knows them. */
  record Item(String alias, @Nullable List<Entry> columns) {}

  boolean isKnown() {
    return tables.stream().allMatch(table -> table.columns() != null);
  }

  FromColumns withSources(UnaryOperator<BoundName> source) {
    UnaryOperator<Entry> moved =
        column ->
            new Entry(column.name(), column.type(), column.sources().stream().map(source).toList());
    return new FromColumns(
        columns.stream().map(moved).toList(),
        tables.stream()
            .map(table -> new Item(table.alias(), columnsOf(table).stream().map(moved).toList()))
            .toList());
  }

  static List<Entry> columnsOf(Item table) {
    return table.columns() == null ? List.of() : table.columns();
  }

  static List<Entry> named(List<Entry> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
  }

  FromColumns and(FromColumns right) {
    return new FromColumns(concat(columns, right.columns), concat(tables, right.tables));
  }

  /** The names that NATURAL matches by. */
  List<SqlIdentifier> sharedWith(FromColumns right, SqlParserPos place) {
    return columns.stream()
        .filter(column -> !named(right.columns, column.name()).isEmpty())
        .map(column -> new SqlIdentifier(column.name(), place))
        .toList();
  }

  /** The one column of this side of a join that USING names. */
  Entry matchedBy(SqlIdentifier name, String side) {
    List<Entry> found = named(columns, name.names.getLast());
    if (found.size() != 1) {
      throw Errors.at(
          name.getParserPosition(),
          (found.isEmpty()
                  ? "The %s side of the join has no column %s."
                  : "The %s side of the join has the column %s more than once. Join with ON.")
              .formatted(side, Names.quote(name.names.getLast())));
    }
    return found.getFirst();
  }

  FromColumns joinedUsing(List<SqlIdentifier> names, JoinType type, FromColumns right) {
    List<Entry> merged = new ArrayList<>();
    List<Entry> others = new ArrayList<>(and(right).columns);
    for (SqlIdentifier name : names) {
      Entry one = matchedBy(name, "left");
      Entry other = right.matchedBy(name, "right");
      if (!others.removeIf(column -> column.name().equalsIgnoreCase(one.name()))) {
        continue;
      }
      // Where the types may differ, COALESCE gives the wider.
      boolean isAlike = one.type() != null && one.type().equals(other.type());
      List<BoundName> sources =
          !isAlike || type == JoinType.FULL
              ? concat(one.sources(), other.sources())
              : type == JoinType.RIGHT ? other.sources() : one.sources();
      merged.add(new Entry(one.name(), isAlike ? one.type() : null, sources));
    }
    return new FromColumns(concat(merged, others), and(right).tables);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
