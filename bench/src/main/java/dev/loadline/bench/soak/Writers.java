package dev.loadline.bench.soak;

import dev.loadline.connectors.client.LoadlineClient;
import dev.loadline.connectors.client.NoOutcomeException;
import dev.loadline.processor.command.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A producer for each day, which sends a command again until it has its outcome. The quiet days'
 * rows stay long enough to be read from the stores' files.
 */
final class Writers {

  private static final int BUSY_DAYS = 8;
  private static final int QUIET_DAYS = 4;
  private static final Duration BUSY_PACE = Duration.ofMillis(400);
  private static final Duration QUIET_PACE = Duration.ofSeconds(10);
  private static final Duration RESEND_AFTER = Duration.ofSeconds(8);

  private final Referee referee;
  private final LoadlineClient client;
  private final List<Day> days = new ArrayList<>();
  private final List<Referee.Loop> loops = new ArrayList<>();
  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

  Writers(Referee referee, LoadlineClient client, SoakDataset desk, SplittableRandom random) {
    this.referee = referee;
    this.client = client;
    for (int number = 0; number < BUSY_DAYS + QUIET_DAYS; number++) {
      Day day = new Day(SoakDataset.FIRST_DAY.plusDays(number));
      Orders orders = new Orders(day, desk, random.split());
      Duration pace = number < BUSY_DAYS ? BUSY_PACE : QUIET_PACE;
      days.add(day);
      loops.add(
          referee.repeat(
              "The writer of " + day.date(),
              () -> {
                if (run(orders.next())) {
                  day.acknowledge();
                }
                return pace;
              }));
    }
  }

  List<Day> days() {
    return List.copyOf(days);
  }

  /** The ids of the commands that were answered as applied. */
  Set<String> acknowledged() {
    return Set.copyOf(acknowledged);
  }

  /** Returns once every segment has applied another command. */
  void awaitProgress() throws Exception {
    List<Integer> before = days.stream().map(Day::acknowledged).toList();
    for (int number = 0; number < BUSY_DAYS; number++) {
      Day day = days.get(number);
      int count = before.get(number);
      referee.await("another outcome for " + day.date(), () -> day.acknowledged() > count);
    }
  }

  /** Returns once no command is under way. */
  void stop() throws InterruptedException {
    for (Referee.Loop loop : loops) {
      loop.end();
    }
  }

  /** Returns, once it has the outcome, whether that was to apply the command. */
  boolean run(Orders.Order order) throws Exception {
    String id = order.command().id().orElseThrow();
    AtomicInteger sends = new AtomicInteger();
    referee.await("the outcome of " + id, () -> send(order, sends.incrementAndGet()));
    if (order.answer() == Orders.Answer.APPLIED) {
      acknowledged.add(id);
    }
    return order.answer() == Orders.Answer.APPLIED;
  }

  private boolean send(Orders.Order order, int sends) {
    Outcome outcome;
    try {
      outcome = client.run(order.command(), RESEND_AFTER);
    } catch (NoOutcomeException e) {
      return false;
    }
    order.check(outcome, sends);
    return true;
  }
}
