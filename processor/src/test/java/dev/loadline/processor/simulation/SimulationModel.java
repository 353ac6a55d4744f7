package dev.loadline.processor.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.fixture.Trading;
import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the commands must come to in each segment: one at a time, once each, on sorted maps. */
final class SimulationModel {

  /** What a segment must answer: {@code OK}, {@code DUPLICATE} or an error's code. */
  record Answer(long offset, String verdict) {

    static Answer in(Outcome outcome) {
      return new Answer(
          StreamPosition.parse(outcome.position()).offset(),
          outcome.failed()
              ? outcome.errors().stream().map(error -> error.code().name()).findFirst().orElse("")
              : outcome.duplicate() ? "DUPLICATE" : "OK");
    }
  }

  private final List<Share> shares;

  SimulationModel(int segments) {
    shares =
        IntStream.range(0, segments)
            .mapToObj(segment -> new Share(day -> segmentOf(day) == segment))
            .toList();
  }

  void add(SimulatedCommand order) {
    for (int segment = 0; segment < shares.size(); segment++) {
      boolean concerned =
          order.days().isEmpty()
              || order.days().stream().map(this::segmentOf).toList().contains(segment);
      shares.get(segment).add(order, concerned);
    }
  }

  List<Answer> answers(int segment) {
    return shares.get(segment).answers;
  }

  /** The segment's rows by table: before any command, after the first, and so on. */
  List<Map<String, List<Row>>> states(int segment) {
    return shares.get(segment).states;
  }

  /** A day that stands for what cannot be routed. */
  LocalDate dayOfFirstSegment() {
    return Stream.iterate(Trading.MON, day -> day.plusDays(1))
        .filter(day -> segmentOf(day) == 0)
        .findFirst()
        .orElseThrow();
  }

  static String keyOf(Row trade) {
    return trade.get("Day") + trade.getString("Id");
  }

  private int segmentOf(LocalDate day) {
    return SegmentHash.of(day) & (shares.size() - 1);
  }

  /** One segment's. */
  private static final class Share {

    final List<Answer> answers = new ArrayList<>();
    final List<Map<String, List<Row>>> states = new ArrayList<>();
    private final Map<String, Row> trades = new TreeMap<>();
    private final Map<LocalDate, Long> runs = new TreeMap<>();
    private final Map<String, String> textsByUsedId = new HashMap<>();

    private final Predicate<LocalDate> owns;

    Share(Predicate<LocalDate> owns) {
      this.owns = owns;
      states.add(tables());
    }

    void add(SimulatedCommand order, boolean concerned) {
      if (concerned) {
        answers.add(new Answer(states.size() - 1, run(order)));
      }
      states.add(concerned ? tables() : states.getLast());
    }

    private String run(SimulatedCommand order) {
      String earlier = textsByUsedId.get(order.id());
      if (earlier != null) {
        return earlier.equals(order.text()) ? "DUPLICATE" : ErrorCode.ID_REUSED.name();
      }
      if (order.failure() != null) {
        return order.failure().name();
      }
      if (!order.dryRun()) {
        apply(order);
      }
      return "OK";
    }

    private void apply(SimulatedCommand order) {
      trades.values().removeIf(order.unloads());
      order.loads().stream()
          .filter(row -> owns.test(row.getDate("Day")))
          .forEach(row -> trades.put(keyOf(row), row));
      if (order.days().size() == 1) {
        runs.merge(order.days().getFirst(), 1L, Long::sum);
      }
      if (order.id() != null) {
        textsByUsedId.put(order.id(), order.text());
      }
    }

    private Map<String, List<Row>> tables() {
      Map<String, Row> totals = new TreeMap<>();
      for (Row row : trades.values()) {
        totals.merge(
            row.get("Day") + row.getString("Book"),
            Trading.total(row.getDate("Day"), row.getString("Book"), row.getDouble("Pv")),
            (a, b) -> a.with("Pv", a.getDouble("Pv") + b.getDouble("Pv")));
      }
      return Map.of(
          "Trades",
          List.copyOf(trades.values()),
          "Days",
          trades.values().stream()
              .map(row -> row.getDate("Day"))
              .distinct()
              .map(Trading::day)
              .toList(),
          "Totals",
          List.copyOf(totals.values()),
          "Runs",
          runs.keySet().stream().map(day -> Row.of("Day", day, "Count", runs.get(day))).toList());
    }
  }
}
