package dev.loadline.it.simulation;

import static java.util.stream.Collectors.joining;

import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** A durable copy of one segment's published tables, which keeps its token with its rows. */
final class SimulatedReplica {

  private final SimulationTrace trace;
  private final Map<String, SortedMap<String, Row>> tables = new HashMap<>();
  private ChangeToken durable = ChangeToken.START;

  SimulatedReplica(SimulationTrace trace) {
    this.trace = trace;
    SimulatedDataset.PUBLISHED_TABLES.forEach(table -> tables.put(table, new TreeMap<>()));
  }

  ChangeToken durable() {
    return durable;
  }

  /** Applies the changes up to the token, but for those that it has. */
  void write(List<RowChanged> changes, ChangeToken upTo) {
    changes.stream()
        .filter(change -> upTo.covers(change.operation().token()))
        .filter(change -> !durable.covers(change.operation().token()))
        .forEach(this::apply);
    durable = durable.upperBound(upTo);
  }

  boolean matches(Map<String, List<Row>> state) {
    return SimulatedDataset.PUBLISHED_TABLES.stream()
        .allMatch(table -> List.copyOf(tables.get(table).values()).equals(state.get(table)));
  }

  private void apply(RowChanged change) {
    Map<String, Row> rows = tables.get(change.table().name());
    String key =
        change.table().key().stream()
            .map(column -> String.valueOf(change.row().get(column)))
            .collect(joining());
    Row old = change.after() == null ? rows.remove(key) : rows.put(key, change.after());
    trace.require(
        Promise.EXACTLY_ONCE,
        Objects.equals(old, change.before()),
        () -> "a replica has %s, and gets a change from %s.".formatted(old, change.before()));
  }
}
