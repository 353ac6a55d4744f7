package dev.loadline.sql.internal.trigger;

import dev.loadline.sql.internal.dialect.Statement;
import dev.loadline.sql.internal.engine.Groups;
import dev.loadline.sql.internal.engine.Run;
import dev.loadline.sql.internal.engine.Total;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.codec.CellIndex;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.RowCells;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.query.StoredRows;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Adds a table's rows to a {@link Summation}'s groups straight from their stored cells, where its
 * keys and arguments are plain columns and nothing is filtered.
 */
final class StoredSummation {
  private static final int NO_ARGUMENT = -1;
  private static final int PARTS_A_THREAD = 4;
  private static final int MOST_PARTS_AT_ONCE = 32;

  /** For all parts at once, whose own groups do not count against the statement's memory. */
  private static final int MOST_TOTALS_IN_PARTS = 1 << 17;

  private final String table;

  /** For each place in the aggregate's input, the table's column, if it is needed. */
  private final Map<Integer, String> columns;

  private final int[] keyPlaces;
  private final List<AggregateCall> calls;
  private final int width;
  private volatile @Nullable Reading lastReading;

  private StoredSummation(
      String table, Map<Integer, String> columns, int[] keyPlaces, Aggregate aggregate) {
    this.table = table;
    this.columns = columns;
    this.keyPlaces = Arrays.stream(keyPlaces).filter(place -> place != Groups.LEFT_OUT).toArray();
    calls = aggregate.getAggCallList();
    width = aggregate.getInput().getRowType().getFieldCount();
  }

  static Optional<StoredSummation> of(
      Aggregate aggregate, int[] keyPlaces, ImmutableBitSet needed) {
    RelNode input = aggregate.getInput();
    RelNode below = input instanceof Project project ? project.getInput() : input;
    if (!(below instanceof TableScan scan)
        || aggregate.getAggCallList().stream()
            .anyMatch(call -> call.hasFilter() || call.getArgList().size() > 1)) {
      return Optional.empty();
    }
    Map<Integer, String> columns = new HashMap<>();
    for (int place : needed) {
      RexNode expression =
          input instanceof Project project
              ? project.getProjects().get(place)
              : RexInputRef.of(place, scan.getRowType());
      if (!(expression instanceof RexInputRef column)) {
        return Optional.empty();
      }
      columns.put(place, scan.getRowType().getFieldNames().get(column.getIndex()));
    }
    return Optional.of(
        new StoredSummation(Statement.nameOf(scan.getTable()), columns, keyPlaces, aggregate));
  }

  /** As {@link Summation#add}. It says so if the run's rows cannot be read this way. */
  boolean add(Run run, int sign, Groups<Summation.Group> groups) {
    if (!(run.query(table) instanceof StoredRows stored)) {
      return false;
    }
    List<Entries> parts = stored.parts();
    if (parts.size() == 1) {
      add(parts.getFirst(), stored.layout(), sign, groups, run.evaluation()::startRow);
      return true;
    }
    TableLayout layout = stored.layout();
    int atOnce = Math.min(PARTS_A_THREAD * stored.crew().size(), MOST_PARTS_AT_ONCE);
    int mostGroups = MOST_TOTALS_IN_PARTS / atOnce / (calls.size() + 1);
    for (int from = 0; from < parts.size(); from += atOnce) {
      List<Entries> some = parts.subList(from, Math.min(parts.size(), from + atOnce));
      var sums = stored.crew().map(some, part -> sumUp(part, layout, sign, mostGroups));
      for (int i = 0; i < some.size(); i++) {
        for (Summation.Group sum : sums.get(i)) {
          run.evaluation().startRow();
          groups.of(asInput(sum.key)).add(sum);
        }
        add(some.get(i), layout, sign, groups, run.evaluation()::startRow);
      }
    }
    return true;
  }

  /** Once it has the most groups, it leaves the rest of the part unread. */
  private Collection<Summation.Group> sumUp(
      Entries part, TableLayout layout, int sign, int mostGroups) {
    Groups<Summation.Group> own =
        new Groups<>(keyPlaces, key -> new Summation.Group(key, calls.size()));
    Collection<Summation.Group> found = own.all();
    add(() -> found.size() < mostGroups ? part.next() : null, layout, sign, own, () -> {});
    return found;
  }

  private void add(
      Entries rows, TableLayout layout, int sign, Groups<Summation.Group> groups, Runnable step) {
    Reading reading = readingOf(layout);
    Addend[] addends = reading.addends;
    RowCells cells = new RowCells(layout, reading.needed);
    CellIndex<Summation.Group> index = new CellIndex<>(reading.keys);
    Function<RowCells, Summation.Group> decodedGroup =
        row -> groups.of(decodedKey(row, reading.keys));
    for (Entry row = rows.next(); row != null; row = rows.next()) {
      step.run();
      cells.moveTo(row);
      Summation.Group group = index.get(cells, decodedGroup);
      group.rows += sign;
      for (int i = 0; i < addends.length; i++) {
        addends[i].addTo(group.totals[i], cells, sign);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A layout is made once for each claim and schema.
  private Reading readingOf(TableLayout layout) {
    Reading known = lastReading;
    if (known == null || known.layout != layout) {
      known =
          new Reading(
              layout,
              columns.values().stream().mapToInt(layout::idOf).toArray(),
              Arrays.stream(keyPlaces).map(place -> idOf(place, layout)).toArray(),
              calls.stream().map(call -> addend(call, layout)).toArray(Addend[]::new));
      lastReading = known;
    }
    return known;
  }

  private @Nullable Object[] asInput(@Nullable Object[] key) {
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < key.length; i++) {
      row[keyPlaces[i]] = key[i];
    }
    return row;
  }

  private int idOf(int place, TableLayout layout) {
    return layout.idOf(Objects.requireNonNull(columns.get(place)));
  }

  private @Nullable Object[] decodedKey(RowCells cells, int[] keys) {
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < keys.length; i++) {
      row[keyPlaces[i]] = cells.read(keys[i]);
    }
    return row;
  }

  private Addend addend(AggregateCall call, TableLayout layout) {
    SqlKind function = call.getAggregation().getKind();
    if (call.getArgList().isEmpty()) {
      return new Addend(function, NO_ARGUMENT, ColumnType.LONG);
    }
    int column = idOf(call.getArgList().getFirst(), layout);
    return new Addend(function, column, layout.columnsById().get(column).type());
  }

  /** Where a layout has the cells, by their ids. */
  private static final class Reading {

    final TableLayout layout;
    final int[] needed;
    final int[] keys;
    final Addend[] addends;

    Reading(TableLayout layout, int[] needed, int[] keys, Addend[] addends) {
      this.layout = layout;
      this.needed = needed;
      this.keys = keys;
      this.addends = addends;
    }
  }

  /** What one call takes from each row. */
  private record Addend(SqlKind function, int column, ColumnType type) {
    void addTo(Total total, RowCells row, int sign) {
      if (column != NO_ARGUMENT && row.isNull(column)) {
        return;
      }
      if (function == SqlKind.COUNT) {
        total.addCount(sign);
      } else if (type.kind() == ColumnType.Kind.DOUBLE) {
        total.addReal(row.real(column), sign);
      } else if (row.fitsLong(column)) {
        total.addUnscaled(row.integer(column), type.scale(), sign);
      } else {
        total.add(function, new Object[] {row.read(column)}, sign);
      }
    }
  }
}
