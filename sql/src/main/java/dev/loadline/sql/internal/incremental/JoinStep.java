package dev.loadline.sql.internal.incremental;

import static java.util.Objects.requireNonNull;

import dev.loadline.processor.internal.dataset.builtin.TriggerTables.Version;
import dev.loadline.sql.internal.operator.Operator;
import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.transaction.TableChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A join, or a subquery that equalities tie to the outer row. The changed rows of one side meet
 * those of the other that have their keys, so neither side needs an index of its own.
 */
final class JoinStep extends DeltaStep {
  /** The keys of up to so many rows are looked for in the other side. */
  private static final int MOST_ROWS_LOOKED_FOR = 1 << 16;

  private final JoinSide left;
  private final JoinSide right;

  /** It is given the two sides' rows. */
  private final Operator operator;

  /** For a subquery, whose rows are asked for on other threads: it reads its tables itself. */
  private final @Nullable Operator subqueryOnTables;

  /** For each side that can lead, the operator for when its rows have a command's number. */
  private final Map<JoinSide, Operator> numbered;

  JoinStep(
      Statement statement,
      RelNode step,
      ImmutableBitSet needed,
      JoinSide left,
      JoinSide right,
      Operator operator,
      @Nullable Operator subqueryOnTables,
      Map<JoinSide, Operator> numbered) {
    super(statement, step, needed, List.of(left.step(), right.step()));
    this.left = left;
    this.right = right;
    this.operator = operator;
    this.subqueryOnTables = subqueryOnTables;
    this.numbered = numbered;
  }

  @Override
  Delta workOutChanges(TriggerFiring firing) {
    Delta onLeft = left.step().changes(firing);
    Delta onRight = right.step().changes(firing);
    if (onLeft.isNone() && onRight.isNone()) {
      return Delta.NONE;
    }
    if (onLeft.isEverything() || onRight.isEverything()) {
      return Delta.ofRegion(this, firing, KeySet.ALL);
    }
    if (!left.leads() && !right.leads()) {
      return ofFullJoin(firing, onLeft, onRight);
    }
    boolean rightIsLarger =
        onLeft.isNone() || (onRight.region() != null && onLeft.region() == null);
    return !left.leads() || (right.leads() && rightIsLarger)
        ? changes(firing, right, onRight, onLeft)
        : changes(firing, left, onLeft, onRight);
  }

  /** The leading side's rows are joined again if they changed, or if rows with their keys did. */
  private Delta changes(TriggerFiring firing, JoinSide leading, Delta own, Delta others) {
    KeySet met =
        others.isNone()
            ? KeySet.NONE
            : leading.keysFor(valuesIn(firing, other(leading), others), firing);
    if (met.isAll()) {
      return Delta.ofRegion(this, firing, met);
    }
    KeySet region = own.region();
    boolean inBulk = met.isEmpty() || (met.width() == 1 && others.region() != null);
    if (inBulk && region != null && (met.isEmpty() || met.has(own.regionColumn()))) {
      return Delta.ofRegion(this, firing, leading.inJoin(region.union(met)));
    }
    if (own.isNone()) {
      return inBulk
          ? Delta.ofRegion(this, firing, leading.inJoin(met))
          : new Delta(
              version ->
                  joined(
                      firing,
                      version,
                      leading,
                      () -> leading.step().rows(firing, version, met),
                      KeySet.ALL,
                      KeySet.ALL),
              null);
    }
    return new Delta(
        version -> {
          Supplier<List<Batches>> rows =
              () ->
                  met.isEmpty()
                      ? own.rows().apply(version)
                      : Delta.both(
                          leading.step().rows(firing, version, met),
                          met.reject(own.rows().apply(version)));
          return joined(firing, version, leading, rows, KeySet.ALL, KeySet.ALL);
        },
        null);
  }

  @Override
  boolean followsSeriesOn(String table) {
    JoinSide changed = sideWith(table);
    return numbered.containsKey(changed)
        && !other(changed).step().tables().contains(table)
        && changed.step().followsSeriesOn(table);
  }

  /** The other side is the same throughout the series. */
  @Override
  TableChange.ByRows followSeries(TriggerFiring firing, SeriesDeltas series) {
    JoinSide changed = sideWith(series.table());
    JoinSide other = other(changed);
    Operator join = requireNonNull(numbered.get(changed));
    // A number on the left comes out before the right side's columns.
    int[] numberLast = IntStream.rangeClosed(0, width()).toArray();
    for (int column = left.width(); changed.equals(left) && column <= width(); column++) {
      numberLast[column] = column == width() ? left.width() : column + 1;
    }
    return SeriesDeltas.through(
        this,
        firing,
        changed.step().followSeries(firing, series),
        rows -> {
          KeySet met = other.keysFor(changed.valuesIn(Batches.of(rows), firing), firing);
          Supplier<List<Batches>> own = () -> List.of(Batches.of(rows));
          Supplier<List<Batches>> others = () -> other.step().rows(firing, Version.AFTER, met);
          return firing
              .run(
                  join,
                  Version.AFTER,
                  changed.equals(left) ? List.of(own, others) : List.of(others, own))
              .stream()
              .map(part -> part.map(joined -> joined.pick(numberLast)))
              .toList();
        });
  }

  private JoinSide sideWith(String table) {
    return left.step().tables().contains(table) ? left : right;
  }

  private Delta ofFullJoin(TriggerFiring firing, Delta onLeft, Delta onRight) {
    KeySet values =
        (onLeft.isNone() ? KeySet.NONE : valuesIn(firing, left, onLeft))
            .union(onRight.isNone() ? KeySet.NONE : valuesIn(firing, right, onRight))
            .moved(
                i ->
                    left.keys().get(i).column() >= 0 && right.keys().get(i).column() >= 0 ? i : -1);
    if (values.isAll()) {
      return Delta.ofRegion(this, firing, values);
    }
    return new Delta(
        version ->
            firing.run(
                operator,
                version,
                List.of(
                    () -> left.step().rows(firing, version, left.keysFor(values, firing)),
                    () -> right.step().rows(firing, version, right.keysFor(values, firing)))),
        null);
  }

  private static KeySet valuesIn(TriggerFiring firing, JoinSide side, Delta delta) {
    KeySet values = delta.region() == null ? KeySet.ALL : side.valuesFor(delta.region(), firing);
    return values.isAll() ? side.valuesIn(Batches.concat(delta.both()), firing) : values;
  }

  @Override
  List<Batches> read(TriggerFiring firing, Version version, KeySet wanted) {
    if (!left.leads() && !right.leads()) {
      return wanted.select(
          firing.run(
              operator,
              version,
              List.of(
                  () -> left.step().rows(firing, version, KeySet.ALL),
                  () -> right.step().rows(firing, version, KeySet.ALL))));
    }
    JoinSide leading =
        !left.leads() || (right.leads() && left.own(wanted).isAll() && !right.own(wanted).isAll())
            ? right
            : left;
    KeySet own = leading.own(wanted);
    KeySet others = other(leading).leads() ? other(leading).own(wanted) : KeySet.ALL;
    List<Batches> rows =
        joined(
            firing, version, leading, () -> leading.step().rows(firing, version, own), own, others);
    return own.width() == wanted.width() ? rows : wanted.select(rows);
  }

  /**
   * Joins some rows of the leading side.
   *
   * @param known keys that all of them have
   * @param others if they are many, keys of the other side that alone are of interest
   */
  private List<Batches> joined(
      TriggerFiring firing,
      Version version,
      JoinSide leading,
      Supplier<List<Batches>> rows,
      KeySet known,
      KeySet others) {
    JoinSide other = other(leading);
    List<Batch> few = firing.atMost(MOST_ROWS_LOOKED_FOR, rows, leading.step().needed());
    if (few != null && few.isEmpty()) {
      return List.of();
    }
    KeySet met =
        other.keysFor(
            few == null
                ? leading.valuesFor(known, firing)
                : leading.valuesIn(Batches.of(few), firing),
            firing);
    Supplier<List<Batches>> first = few == null ? rows : () -> List.of(Batches.of(few));
    Supplier<List<Batches>> second =
        () -> other.step().rows(firing, version, met.isAll() ? others : met);
    if (subqueryOnTables == null) {
      return firing.run(
          operator,
          version,
          leading.equals(left) ? List.of(first, second) : List.of(second, first));
    }
    List<Batch> inner =
        met.isAll() ? null : firing.atMost(MOST_ROWS_LOOKED_FOR, second, other.step().needed());
    return inner == null
        ? firing.run(subqueryOnTables, version, List.of(first))
        : firing.run(operator, version, List.of(first, () -> List.of(Batches.of(inner))));
  }

  private JoinSide other(JoinSide side) {
    return side.offset() == 0 ? right : left;
  }

  @Override
  Set<String> partitionedLike(int column) {
    JoinSide side = left.has(column) ? left : right;
    return side.has(column) && side.leads()
        ? side.step().partitionedLike(column - side.offset())
        : Set.of();
  }

  @Override
  boolean crossesPartitions() {
    return Stream.of(left, right)
        .flatMap(side -> side.keys().stream())
        .anyMatch(key -> key.column() < 0 && key.partitionColumn() >= 0);
  }

  @Override
  List<String> unmatchedTables() {
    return Stream.of(left, right)
        .filter(
            side ->
                !side.leads()
                    && other(side).keys().stream()
                        .allMatch(key -> key.column() < 0 && key.partitionColumn() < 0))
        .flatMap(side -> side.step().tables().stream())
        .toList();
  }

  @Override
  Optional<ImmutableBitSet> uniqueKey() {
    if (subqueryOnTables != null || !(left.leads() || right.leads())) {
      return Optional.empty();
    }
    Optional<ImmutableBitSet> ofRight = right.step().uniqueKey();
    ImmutableBitSet.Builder matched = ImmutableBitSet.builder();
    right.keys().stream()
        .filter(key -> key.column() >= 0)
        .forEach(key -> matched.set(key.column()));
    if (left.leads()
        && (right.offset() < 0 || ofRight.filter(matched.build()::contains).isPresent())) {
      return left.step().uniqueKey();
    }
    return left.step()
        .uniqueKey()
        .flatMap(key -> ofRight.map(more -> key.union(more.shift(left.width()))));
  }
}
