package dev.loadline.sql.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.GroupStates;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;

/**
 * The groups by some of a step's keys. A call with WITHIN GROUP has its rows sorted first, and one
 * with DISTINCT has them grouped by its arguments too. Either then reaches its accumulator once all
 * rows are in, so both can spill.
 */
final class GroupingSet {
  private final GroupingInputs inputs;
  private final int[] keys;
  private final List<ColumnType> keyTypes;
  private final int siblings;

  /**
   * @param keys their places among the step's
   * @param sets how many the step has
   */
  GroupingSet(GroupingInputs inputs, int[] keys, int sets) {
    this.inputs = inputs;
    this.keys = keys;
    keyTypes = Arrays.stream(keys).mapToObj(inputs.keyTypes()::get).toList();
    siblings =
        sets
            * (1 + (int) inputs.functions().stream().filter(AggregateFunction::isDistinct).count());
  }

  /** The place among its own keys of one of the step's, or a negative number. */
  int placeOf(int key) {
    return Arrays.binarySearch(keys, key);
  }

  /** What some consecutive rows have come to. */
  final class Stretch {
    private final SpillingGroups groups;

    /** By call. */
    private final Map<Integer, SpillingGroups> distinct = new TreeMap<>();

    private final Map<Integer, Sorter> sorted = new TreeMap<>();

    Stretch(Execution run) {
      groups = new SpillingGroups(GroupingSet.this::newGroups, run, siblings);
      for (int call = 0; call < inputs.calls().size(); call++) {
        AggregateFunction function = inputs.functions().get(call);
        if (function.isDistinct()) {
          List<ColumnType> types =
              Stream.concat(keyTypes.stream(), function.argumentTypes().stream()).toList();
          distinct.put(
              call, new SpillingGroups(() -> new GroupStates(types, List.of()), run, siblings));
        }
        if (!inputs.calls().get(call).collation.getKeys().isEmpty()) {
          sorted.put(call, new Sorter(orderOf(inputs.calls().get(call)), run));
        }
      }
    }

    void add(Vector[] stepKeys, int rows, List<GroupingInputs.CallRows> calls) {
      Vector[] own = new Vector[keys.length];
      Arrays.setAll(own, i -> stepKeys[keys[i]]);
      GroupStates states = groups.current();
      int[] ids = states.groupsOf(own, rows);
      for (int i = 0; i < calls.size(); i++) {
        GroupingInputs.CallRows call = calls.get(i);
        if (!distinct.containsKey(i) && !sorted.containsKey(i)) {
          states.accumulator(i).add(call.select(ids), call.values(), call.size());
        } else if (call.size() > 0) {
          Batch keyed =
              new Batch(
                  call.size(),
                  own.length + call.values().length,
                  id -> id < own.length ? call.select(own[id]) : call.values()[id - own.length],
                  null);
          Sorter sorter = sorted.get(i);
          if (sorter == null) {
            addInOrder(i, keyed);
          } else {
            sorter.add(keyed.detached());
          }
        }
      }
    }

    /** Its own groups, and then those of each call with DISTINCT. */
    List<SpillingGroups> tables() {
      return Stream.concat(Stream.of(groups), distinct.values().stream()).toList();
    }

    /** Takes rows of keys and then the call's arguments. */
    private void addInOrder(int call, Batch keyed) {
      SpillingGroups values = distinct.get(call);
      if (values == null) {
        accumulate(groups, call, keyed);
      } else {
        values.current().groupsOf(keyed.columns(0, endOfArguments(call)), keyed.size());
      }
    }
  }

  /** The results of all groups. There is one stretch if any call has a WITHIN GROUP. */
  List<Batches> finish(List<Stretch> stretches, SpillingGroups.Results results, Execution run) {
    Stretch first = stretches.getFirst();
    first.sorted.forEach(
        (call, sorter) ->
            Batches.concat(sorter.finish()).forEach(rows -> first.addInOrder(call, rows)));
    List<SpillingGroups> groups =
        SpillingGroups.merged(stretches.stream().map(each -> each.groups).toList(), run);
    for (int call : first.distinct.keySet()) {
      List<Batches> values =
          SpillingGroups.finish(
              stretches.stream().map(each -> requireNonNull(each.distinct.get(call))).toList(),
              (states, from, to) -> states.states(from, to).materialized(),
              run);
      run.inOrder(values, IntStream.range(0, endOfArguments(call)).toArray())
          .forEach(rows -> accumulate(groups.getLast(), call, rows));
    }
    return SpillingGroups.finish(groups, results, run);
  }

  private void accumulate(SpillingGroups groups, int call, Batch keyed) {
    GroupStates states = groups.current();
    int[] ids = states.groupsOf(keyed.columns(0, keys.length), keyed.size());
    states
        .accumulator(call)
        .add(ids, keyed.columns(keys.length, endOfArguments(call)), keyed.size());
  }

  private int endOfArguments(int call) {
    return keys.length + inputs.calls().get(call).getArgList().size();
  }

  private List<SortKey> orderOf(AggregateCall call) {
    List<SortKey> order = new ArrayList<>();
    for (RelFieldCollation key : call.collation.getFieldCollations()) {
      order.add(
          SortKey.of(
              keys.length + call.getArgList().size() + order.size(),
              key.direction,
              key.nullDirection));
    }
    return order;
  }

  private GroupStates newGroups() {
    GroupStates groups =
        new GroupStates(
            keyTypes,
            inputs.functions().stream().map(AggregateFunction::newPlainAccumulator).toList());
    if (keys.length == 0) {
      // The grand total is there even when no row is.
      groups.groupsOf(new Vector[0], 1);
    }
    return groups;
  }
}
