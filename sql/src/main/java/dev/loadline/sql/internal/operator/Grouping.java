package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.Evaluation;
import dev.loadline.sql.internal.scalar.Literals;
import dev.loadline.store.internal.aggregate.GroupStates;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.query.Summarizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and DISTINCT. Each thread groups a stretch of the rows, and the stretches are merged.
 * The groups of each grouping set come in the order of their first rows.
 */
final class Grouping implements Operator {
  /** One column of the results of some groups. */
  private interface Output {
    Vector of(GroupStates groups, int from, int to);
  }

  /** Memory is counted between batches, and rows that share their text may each have it copied. */
  private static final long MOST_TEXT_AT_ONCE = 4 << 20;

  private final GroupingInputs inputs;
  private final Operator source;
  private final boolean isOrdered;
  private final @Nullable OwnerGroups owners;
  private final List<GroupingSet> sets = new ArrayList<>();
  private final List<List<Output>> outputs = new ArrayList<>();

  Grouping(Aggregate aggregate, ImmutableBitSet needed, OperatorCompiler nodes) {
    inputs = new GroupingInputs(aggregate);
    source = nodes.of(inputs.source(), inputs.read());
    isOrdered = inputs.calls().stream().anyMatch(call -> !call.collation.getKeys().isEmpty());
    owners = isOrdered ? null : OwnerGroups.of(aggregate, nodes);
    for (ImmutableBitSet columns : aggregate.getGroupSets()) {
      int[] keys = columns.asList().stream().mapToInt(aggregate.getGroupSet()::indexOf).toArray();
      sets.add(new GroupingSet(inputs, keys, aggregate.getGroupSets().size()));
      outputs.add(outputsOf(aggregate, needed, columns, sets.getLast()));
    }
  }

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    List<ScanHint> onKeys =
        hints.stream()
            .filter(hint -> sets.size() == 1 && sets.getFirst().placeOf(hint.column()) >= 0)
            .map(hint -> hint.forGroupsAt(inputs.sourceOfKey(hint.column())))
            .filter(hint -> hint.column() >= 0)
            .toList();
    OwnerGroups.Parts distant = owners == null ? null : owners.open(source, run);
    List<Stretches> stretches =
        distant == null
            ? group(source.open(run, onKeys), run)
            : run.fold(
                distant.parts(),
                () -> new Stretches(run),
                (to, batch) -> to.addOrMerge(batch, distant));
    List<Batches> results = new ArrayList<>();
    for (int i = 0; i < sets.size(); i++) {
      int set = i;
      results.addAll(
          sets.get(set)
              .finish(
                  stretches.stream().map(each -> each.bySet.get(set)).toList(),
                  (groups, from, to) -> resultOf(outputs.get(set), groups, from, to),
                  run));
    }
    return results;
  }

  private List<Stretches> group(List<Batches> parts, Execution run) {
    return run.fold(
        isOrdered ? List.of(run.inOrder(parts, inputs.read().toArray())) : parts,
        () -> new Stretches(run),
        Stretches::add);
  }

  /** For another node: the states in each table of groups, unless they are too many to send. */
  Optional<List<List<Batch>>> summarize(Execution run) {
    List<Stretches> stretches = group(source.open(run), run);
    QueryMemory.Share memory = run.newShare();
    List<List<Batch>> tables = new ArrayList<>();
    for (int i = 0; i < stretches.getFirst().tables.size(); i++) {
      int table = i;
      Batches states =
          Batches.concat(
              SpillingGroups.finish(
                  stretches.stream().map(each -> each.tables.get(table)).toList(),
                  GroupStates::states,
                  run));
      tables.add(new ArrayList<>());
      for (Batch batch = states.next(); batch != null; batch = states.next()) {
        tables.getLast().add(batch.materialized());
        if (!memory.tryHold(batch.heapBytes()) || memory.used() > Summarizer.MOST_BYTES) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(tables);
  }

  /** What some consecutive rows have come to in each grouping set. */
  private final class Stretches {
    private final Evaluation evaluation;
    private final List<GroupingSet.Stretch> bySet;
    private final List<SpillingGroups> tables;
    private int mostRows = Batch.MOST_ROWS;

    Stretches(Execution run) {
      evaluation = run.newEvaluation();
      bySet = sets.stream().map(set -> set.new Stretch(run)).toList();
      tables = bySet.stream().flatMap(set -> set.tables().stream()).toList();
    }

    void addOrMerge(Batch batch, OwnerGroups.Parts distant) {
      Integer table = distant.tables().remove(batch);
      if (table == null) {
        add(batch);
      } else {
        tables.get(table).current().merge(batch);
      }
    }

    /** It takes fewer rows at a time once they make much text, or to find the first that fails. */
    void add(Batch batch) {
      for (int from = 0; from < batch.size(); ) {
        Batch some = batch.slice(from, Math.min(batch.size(), from + mostRows));
        if (tryAdd(some)) {
          from += some.size();
        } else {
          mostRows = Math.ceilDiv(some.size(), 8);
        }
      }
    }

    private boolean tryAdd(Batch batch) {
      Vector[] keys;
      List<GroupingInputs.CallRows> arguments;
      try {
        keys = inputs.keys(batch, evaluation);
        arguments = inputs.arguments(batch, evaluation);
      } catch (StatementException e) {
        if (batch.size() == 1) {
          throw e;
        }
        return false;
      }
      if (batch.size() > 1
          && arguments.stream().anyMatch(call -> call.textBytes() > MOST_TEXT_AT_ONCE)) {
        return false;
      }
      for (GroupingSet.Stretch set : bySet) {
        evaluation.checkGuard();
        set.add(keys, batch.size(), arguments);
      }
      return true;
    }
  }

  private static Batch resultOf(List<Output> columns, GroupStates groups, int from, int to) {
    return new Batch(to - from, columns.size(), id -> columns.get(id).of(groups, from, to), null)
        .materialized();
  }

  private List<Output> outputsOf(
      Aggregate aggregate, ImmutableBitSet needed, ImmutableBitSet columns, GroupingSet set) {
    List<Encoding> encodings = Encoding.ofFields(aggregate.getRowType());
    List<Output> all = new ArrayList<>();
    for (int key = 0; key < aggregate.getGroupCount(); key++) {
      int place = set.placeOf(key);
      all.add(
          place < 0
              ? constant(encodings.get(key), null)
              : (groups, from, to) -> groups.key(place, from, to));
    }
    int accumulators = 0;
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (!AggregateFunction.isConstant(call)) {
        all.add(accumulated(accumulators++));
      } else if (call.getAggregation().getKind() == SqlKind.GROUPING) {
        all.add(constant(encodings.get(all.size()), rolledUp(call.getArgList(), columns)));
      } else {
        all.add(
            constant(
                encodings.get(all.size()), Literals.value((RexLiteral) call.rexList.getFirst())));
      }
    }
    ImmutableBitSet.range(all.size())
        .except(needed)
        .forEachInt(unread -> all.set(unread, constant(encodings.get(unread), null)));
    return all;
  }

  private Output accumulated(int call) {
    AggregateFunction function = inputs.functions().get(call);
    return (groups, from, to) ->
        function.results(groups.accumulator(call), IntStream.range(from, to).toArray(), to - from);
  }

  private static Output constant(Encoding encoding, @Nullable Object value) {
    Vector one = new Vector(encoding.type(), 1);
    encoding.add(one, value);
    return (groups, from, to) -> one.select(new int[to - from], 0, to - from);
  }

  /** A bit for each column, which is set where the grouping set lacks it. */
  private static long rolledUp(List<Integer> columns, ImmutableBitSet set) {
    long bits = 0;
    for (int column : columns) {
      bits = bits << 1 | (set.get(column) ? 0 : 1);
    }
    return bits;
  }
}
