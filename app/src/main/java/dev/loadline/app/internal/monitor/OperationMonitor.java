package dev.loadline.app.internal.monitor;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.port.Monitor;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/**
 * Counts, times and logs operations. A label's value is a constant or a name from the dataset, and
 * never a command's own text, so no producer can make the series grow.
 */
public final class OperationMonitor implements Monitor {

  private static final Duration[] BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 60_000, 600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry meters;
  private final Map<List<String>, Counter> counters = new ConcurrentHashMap<>();
  private final Map<List<String>, Timer> timers = new ConcurrentHashMap<>();

  public OperationMonitor(MeterRegistry meters) {
    this.meters = meters;
    // An alert on a rise misses a series' first value, so each starts at zero.
    for (Outcome.Status status : Outcome.Status.values()) {
      counter("loadline.operations", "status", status.name());
    }
    for (ErrorCode code : ErrorCode.values()) {
      counter("loadline.failures", "code", code.name());
    }
    counter("loadline.duplicates");
    counter("loadline.rows.rejected");
  }

  @Override
  public void claimed(int segment) {
    counter("loadline.claims", "segment", Integer.toString(segment)).increment();
  }

  @Override
  public void committed(int segment, List<Outcome> outcomes, Duration took) {
    timer("loadline.checkpoint").record(took);
    for (Outcome outcome : outcomes) {
      OutcomeLog.write(outcome);
      if (outcome.duplicate()) {
        counter("loadline.duplicates").increment();
      } else {
        count(outcome);
      }
    }
  }

  private void count(Outcome outcome) {
    counter("loadline.operations", "status", outcome.status().name()).increment();
    if (outcome.failed()) {
      counter("loadline.failures", "code", outcome.errors().getFirst().code().name()).increment();
    } else if (outcome.diff() == null) {
      outcome.tables().forEach(this::count);
      outcome
          .sources()
          .forEach(
              source -> counter("loadline.rows.rejected").increment((double) source.rejected()));
      for (Outcome.Step step : outcome.steps()) {
        timer("loadline.step", "kind", step.kind(), "name", step.name())
            .record(Duration.ofMillis(step.millis()));
      }
    }
  }

  private void count(String table, Outcome.TableCounts rows) {
    counter("loadline.rows.written", "table", table).increment((double) rows.written());
    counter("loadline.rows.deleted", "table", table).increment((double) rows.deleted());
  }

  private Counter counter(String... nameAndTags) {
    return counters.computeIfAbsent(
        List.of(nameAndTags), key -> meters.counter(key.getFirst(), tags(key)));
  }

  private Timer timer(String... nameAndTags) {
    return timers.computeIfAbsent(
        List.of(nameAndTags),
        key ->
            Timer.builder(key.getFirst())
                .tags(tags(key))
                .serviceLevelObjectives(BUCKETS)
                .register(meters));
  }

  private static Tags tags(List<String> nameAndTags) {
    return Tags.of(nameAndTags.stream().skip(1).toArray(String[]::new));
  }
}
