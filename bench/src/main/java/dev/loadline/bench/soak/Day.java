package dev.loadline.bench.soak;

import static dev.loadline.bench.soak.Violation.require;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The model of one day: its trades, and what a read must see after each operation. It has one
 * command under way at a time, so their order is known. Thread-safe.
 */
final class Day {

  private final LocalDate date;
  private final Map<Integer, SoakTrade> trades = new HashMap<>();
  private final List<DayObservation> states = new ArrayList<>();
  private int acknowledged;

  Day(LocalDate date) {
    this.date = date;
    states.add(new DayObservation(Map.of(), Map.of(), 0, 0));
  }

  LocalDate date() {
    return date;
  }

  /** Call it before the command is sent, since a read may see its rows before its sender knows. */
  synchronized void expect(String commandId, Consumer<Map<Integer, SoakTrade>> change) {
    change.accept(trades);
    Map<String, BookTotal> totals = new TreeMap<>();
    trades
        .values()
        .forEach(it -> totals.merge(it.book(), new BookTotal(1, it.amount()), BookTotal::plus));
    long chain = OperationCounter.link(states.getLast().chain(), commandId);
    states.add(new DayObservation(totals, totals, states.size(), chain));
  }

  synchronized void acknowledge() {
    acknowledged = states.size() - 1;
  }

  synchronized int acknowledged() {
    return acknowledged;
  }

  synchronized Map<String, BookTotal> totals() {
    return states.getLast().derived();
  }

  /** Judges a read that had to see at least so many operations. */
  synchronized void check(String reader, DayObservation seen, int atLeast) {
    String read = reader + " read " + date;
    require(
        seen.derived().equals(seen.inputs()),
        "%s, and Totals %s do not match Trades %s.",
        read,
        seen.derived(),
        seen.inputs());
    require(
        seen.runs() >= atLeast,
        "%s, and saw %s operations after %s were acknowledged.",
        read,
        seen.runs(),
        atLeast);
    require(
        seen.runs() < states.size(),
        "%s, and saw %s operations of the %s that were sent.",
        read,
        seen.runs(),
        states.size() - 1);
    DayObservation expected = states.get((int) seen.runs());
    require(seen.equals(expected), "%s, and saw %s, not %s.", read, seen, expected);
  }

  /** Judges all rows, once no command is under way. */
  synchronized void checkRows(String reader, Map<Integer, SoakTrade> stored) {
    List<Integer> wrong =
        Stream.concat(trades.keySet().stream(), stored.keySet().stream())
            .distinct()
            .filter(id -> !Objects.equals(trades.get(id), stored.get(id)))
            .sorted()
            .toList();
    require(
        wrong.isEmpty(),
        "%s read %s, and %s trades are missing, extra or wrong. The first ids are %s.",
        reader,
        date,
        wrong.size(),
        wrong.stream().limit(5).toList());
  }
}
