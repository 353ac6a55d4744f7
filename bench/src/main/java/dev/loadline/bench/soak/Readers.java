package dev.loadline.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;

/** Reads any day on any node all along. A read may be refused during a fault, but never wrong. */
final class Readers {

  private enum Way {
    CURRENT,
    STALE,
    /** Three queries through PostgreSQL's protocol. */
    TRANSACTION
  }

  private static final int THREADS = 2;
  private static final Duration PACE = Duration.ofMillis(400);

  private final Referee referee;
  private final List<SoakNode> nodes;
  private final List<Day> days;
  private final List<Referee.Loop> loops = new ArrayList<>();
  private final Map<Way, Long> checked = new ConcurrentSkipListMap<>();
  private final LongAdder unanswered = new LongAdder();

  Readers(Referee referee, List<SoakNode> nodes, List<Day> days, SplittableRandom seeds) {
    this.referee = referee;
    this.nodes = nodes;
    this.days = days;
    for (int thread = 0; thread < THREADS; thread++) {
      SplittableRandom random = seeds.split();
      loops.add(referee.repeat("A reader", () -> readAny(random)));
    }
  }

  /** Returns once the node has given a right, current answer for every day. */
  void awaitService(SoakNode node) throws Exception {
    for (Day day : days) {
      referee.await(node + " to serve " + day.date(), () -> read(node, day, Way.CURRENT));
    }
  }

  /** Ends the reading, and compares all of every node's rows. No command may be under way. */
  long compareRows() throws Exception {
    for (Referee.Loop loop : loops) {
      loop.end();
    }
    LongAdder rows = new LongAdder();
    for (SoakNode node : nodes) {
      awaitService(node);
      for (Day day : days) {
        referee.await(node + " to list " + day.date(), () -> compareRows(node, day, rows));
      }
    }
    return rows.sum() / nodes.size();
  }

  String report() {
    Violation.require(
        checked.size() == Way.values().length, "Only these reads got answers: %s.", checked);
    return "Reads that matched their inputs and the model: %s; %,d more got no answer"
        .formatted(checked, unanswered.sum());
  }

  private Duration readAny(SplittableRandom random) throws InterruptedException {
    SoakNode node = nodes.get(random.nextInt(nodes.size()));
    Day day = days.get(random.nextInt(days.size()));
    if (!node.hasBeenReady()) {
      return Duration.ofMillis(20);
    }
    read(node, day, Way.values()[random.nextInt(Way.values().length)]);
    return PACE;
  }

  private boolean read(SoakNode node, Day day, Way way) throws InterruptedException {
    int atLeast = way == Way.STALE ? 0 : day.acknowledged();
    List<String> queries = DayObservation.queries(day.date());
    String union = String.join(" UNION ALL ", queries);
    Optional<JsonNode> answer =
        switch (way) {
          case CURRENT -> node.ask("/v1/sql?wait=2s", union);
          case STALE -> node.ask("/v1/sql?wait=2s&stale", union);
          case TRANSACTION -> node.askInOneTransaction(queries);
        };
    answer.ifPresent(rows -> day.check("A reader on " + node, DayObservation.of(rows), atLeast));
    if (answer.isPresent()) {
      checked.merge(way, 1L, Long::sum);
    } else {
      unanswered.increment();
    }
    return answer.isPresent();
  }

  private static boolean compareRows(SoakNode node, Day day, LongAdder rows)
      throws InterruptedException {
    Optional<JsonNode> answer =
        node.ask("/v1/sql", "SELECT * FROM Trades WHERE Day = '" + day.date() + "'");
    if (answer.isEmpty()) {
      return false;
    }
    Map<Integer, SoakTrade> stored = new HashMap<>();
    for (JsonNode row : answer.get().required("rows")) {
      stored.put(
          row.required("Id").asInt(),
          new SoakTrade(
              row.required("Book").asText(),
              row.required("Amount").asLong(),
              row.required("Note").asText()));
    }
    day.checkRows("A reader on " + node, stored);
    rows.add(stored.size());
    return true;
  }
}
