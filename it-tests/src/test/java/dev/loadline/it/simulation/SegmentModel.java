package dev.loadline.it.simulation;

import dev.loadline.it.simulation.SimulatedCommand.Books;
import dev.loadline.it.simulation.SimulatedCommand.Replaying;
import dev.loadline.it.simulation.SimulatedCommand.Restoring;
import dev.loadline.it.simulation.SimulatedCommand.Sealing;
import dev.loadline.it.simulation.SimulatedCommand.Trades;
import dev.loadline.it.simulation.SimulatedCommand.Watching;
import dev.loadline.it.simulation.SimulationModel.Answer;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One segment's answers and states. Each command derives all tables afresh, but for the rows of
 * sealed days.
 */
final class SegmentModel {

  private static final List<String> BY_DAY = List.of("Trades", "Totals", "Runs", "Desks");

  final List<Answer> answers = new ArrayList<>();
  final List<Map<String, List<Row>>> states = new ArrayList<>();

  private final Predicate<LocalDate> owns;
  private final SimulationTrace trace;
  private final Map<String, String> textsByUsedId = new HashMap<>();

  /** For each state, its sealed days, with the offsets of their seals. */
  private final List<Map<LocalDate, Integer>> sealsByState = new ArrayList<>(List.of(Map.of()));

  private Map<LocalDate, Integer> sealed = Map.of();
  private Map<String, List<Row>> now = new HashMap<>();

  SegmentModel(Predicate<LocalDate> owns, SimulationTrace trace) {
    this.owns = owns;
    this.trace = trace;
    SimulatedDataset.TABLES.forEach(table -> now.put(table, List.of()));
    states.add(now);
  }

  /** Goes past a command, with the segment's verdict if it gives one. */
  void pass(Optional<String> verdict) {
    verdict.ifPresent(given -> answers.add(new Answer(states.size() - 1, given)));
    states.add(now);
    sealsByState.add(sealed);
  }

  String run(SimulatedCommand order) {
    String earlier = textsByUsedId.get(order.id());
    if (earlier != null) {
      return earlier.equals(order.text()) ? "DUPLICATE" : ErrorCode.ID_REUSED.name();
    }
    if (order.failure() != null) {
      return order.failure().name();
    }
    if (order.effect() instanceof Watching) {
      return Answer.ANY;
    }
    Predicate<Row> inScope =
        row -> order.days().isEmpty() || order.days().contains(row.getDate("Day"));
    if (order.effect() instanceof Trades load
        && load.unchangedSince() >= 0
        && !isSame(BY_DAY, states.get(load.unchangedSince()), now, inScope)) {
      trace.met("a conflict");
      return ErrorCode.CONFLICT.name();
    }
    Map<LocalDate, Integer> seals = new HashMap<>(sealed);
    Map<String, List<Row>> next = new HashMap<>(now);
    apply(order, inScope, next, seals);
    Predicate<Row> isSealed = row -> seals.containsKey(row.getDate("Day"));
    if (!isSame(List.of("Trades"), now, next, isSealed)) {
      trace.met("a sealed day");
      return ErrorCode.SEALED.name();
    }
    if (!order.dryRun()) {
      derive(next);
      BY_DAY.forEach(table -> take(table, now.get(table), isSealed, next));
      now = next;
      sealed = seals;
      if (order.id() != null) {
        textsByUsedId.put(order.id(), order.text());
      }
    }
    return "OK";
  }

  private void apply(
      SimulatedCommand order,
      Predicate<Row> inScope,
      Map<String, List<Row>> next,
      Map<LocalDate, Integer> seals) {
    boolean counts =
        switch (order.effect()) {
          case Trades(var unloads, var loads, int ignored) -> {
            take("Trades", List.of(), unloads, next);
            upsert(
                "Trades",
                loads.stream().filter(row -> owns.test(row.getDate("Day"))).toList(),
                next);
            yield true;
          }
          case Books(var rows) -> {
            trace.met("a changed reference table");
            upsert("Books", rows, next);
            yield false;
          }
          case Sealing(boolean sets) -> {
            if (sets) {
              seals.putIfAbsent(order.days().getFirst(), states.size());
            }
            yield !sets && seals.remove(order.days().getFirst()) != null;
          }
          case Restoring(int point) -> {
            trace.met("a restore");
            Map<String, List<Row>> then = states.get(point);
            boolean putsRunsBack =
                isSame(
                        List.of("Totals", "Runs"),
                        then,
                        now,
                        inScope.negate().or(row -> seals.containsKey(row.getDate("Day"))))
                    && seals.entrySet().containsAll(sealsByState.get(point).entrySet());
            for (String table :
                List.of(
                    "Trades",
                    putsRunsBack ? "Runs" : "Trades",
                    order.days().isEmpty() ? "Books" : "Trades")) {
              take(table, then.get(table), inScope, next);
            }
            yield !putsRunsBack;
          }
          case Replaying() -> {
            trace.met("a replay");
            yield false;
          }
          case Watching() -> false;
        };
    if (counts && order.days().size() == 1) {
      long before =
          now.get("Runs").stream().filter(inScope).mapToLong(row -> row.getLong("Count")).sum();
      upsert("Runs", List.of(Row.of("Day", order.days().getFirst(), "Count", before + 1)), next);
    }
  }

  private static void derive(Map<String, List<Row>> state) {
    Map<String, Row> totals = new TreeMap<>();
    Map<String, Row> desks = new TreeMap<>();
    for (Row trade : state.get("Trades")) {
      LocalDate day = trade.getDate("Day");
      double pv = trade.getDouble("Pv");
      totals.merge(
          day + trade.getString("Book"),
          Row.of("Day", day, "Book", trade.get("Book"), "Pv", pv),
          (a, b) -> a.with("Pv", a.getDouble("Pv") + pv));
      state.get("Books").stream()
          .filter(book -> book.get("Book").equals(trade.get("Book")))
          .forEach(
              book ->
                  desks.merge(
                      day + book.getString("Desk"),
                      Row.of("Day", day, "Desk", book.get("Desk"), "Pv", pv, "Top", pv),
                      (a, b) ->
                          a.with("Pv", a.getDouble("Pv") + pv)
                              .with("Top", Math.max(a.getDouble("Top"), pv))));
    }
    state.put(
        "Days",
        state.get("Trades").stream().map(row -> Row.of("Day", row.get("Day"))).distinct().toList());
    state.put("Totals", List.copyOf(totals.values()));
    state.put("Desks", List.copyOf(desks.values()));
  }

  /** The table's chosen rows give way to the chosen ones among these. */
  private static void take(
      String table, List<Row> rows, Predicate<Row> chosen, Map<String, List<Row>> state) {
    state.put(table, state.get(table).stream().filter(chosen.negate()).toList());
    upsert(table, rows.stream().filter(chosen).toList(), state);
  }

  private static void upsert(String table, List<Row> rows, Map<String, List<Row>> state) {
    List<String> key =
        switch (table) {
          case "Trades" -> List.of("Day", "Id");
          case "Totals" -> List.of("Day", "Book");
          case "Desks" -> List.of("Day", "Desk");
          case "Books" -> List.of("Book");
          default -> List.of("Day");
        };
    Map<String, Row> byKey = new TreeMap<>();
    Stream.concat(state.get(table).stream(), rows.stream())
        .forEach(
            row ->
                byKey.put(
                    key.stream().map(column -> "" + row.get(column)).collect(Collectors.joining()),
                    row));
    state.put(table, List.copyOf(byKey.values()));
  }

  private static boolean isSame(
      List<String> tables,
      Map<String, List<Row>> one,
      Map<String, List<Row>> other,
      Predicate<Row> chosen) {
    return tables.stream()
        .allMatch(
            table ->
                one.get(table).stream()
                    .filter(chosen)
                    .toList()
                    .equals(other.get(table).stream().filter(chosen).toList()));
  }
}
