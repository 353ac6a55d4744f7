package dev.loadline.app.internal.query;

import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.sql.internal.query.PreparedQuery;
import dev.loadline.sql.internal.query.ResultCursor;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets a few queries run at once, and keeps their plans. Calcite loads with the first one. */
public final class QueryService {

  private static final int MOST_AT_ONCE = 4;
  private static final Duration LONGEST_WAIT_FOR_A_TURN = Duration.ofSeconds(10);

  private final MeterRegistry meters;
  private final Counter rows;
  private final Map<String, Timer> timers = new ConcurrentHashMap<>();
  private final PlanCache plans;
  private final Admission turns = new Admission(MOST_AT_ONCE);

  /** A node's tables change only with a restart, so no plan outlives its schema. */
  public QueryService(List<Table> tables, MeterRegistry meters) {
    this.meters = meters;
    rows = meters.counter("loadline.sql.rows");
    plans = new PlanCache(sql -> plan(sql, tables));
    Gauge.builder("loadline.sql.running", () -> MOST_AT_ONCE - turns.free()).register(meters);
  }

  /** Waits for a turn, and throws a {@link Busy} if none comes. */
  public Turn admit(Admission.Client client, QueryLimits limits) {
    Timer.Sample time = Timer.start(meters);
    Duration patience = Collections.min(List.of(limits.time(), LONGEST_WAIT_FOR_A_TURN));
    Admission.Place place = turns.enter(client, 1, patience).orElse(null);
    if (place == null) {
      record(time, "refused");
      throw new Busy();
    }
    return new Turn(place, limits, time);
  }

  /**
   * Plans a query that runs later. That takes a turn unless the plan is kept, and counts only if it
   * fails.
   */
  public PreparedQuery check(Admission.Client client, QueryLimits limits, QueryText text) {
    PreparedQuery kept = plans.find(text);
    if (kept != null) {
      return kept;
    }
    try (Turn turn = admit(client, limits)) {
      PreparedQuery query = turn.prepare(text);
      turn.counts = false;
      return query;
    }
  }

  private PreparedQuery plan(QueryText text, List<Table> tables) {
    meters.counter("loadline.sql.plans").increment();
    return new PreparedQuery(text.sql(), tables, text.declared());
  }

  private void record(Timer.Sample time, String status) {
    time.stop(timers.computeIfAbsent(status, key -> meters.timer("loadline.sql", "status", key)));
  }

  /** No turn came in time. */
  public static final class Busy extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Busy() {
      super(
          "The node is running %s queries, which is its limit. This one did not run. Try again."
              .formatted(MOST_AT_ONCE));
    }
  }

  /**
   * One query's time on the node. It has succeeded if its last run was read to the end, or rests.
   */
  public final class Turn implements AutoCloseable {
    private final Admission.Place place;
    private final QueryLimits limits;
    private final Timer.Sample time;
    private @Nullable ResultCursor lastRun;
    private long rowsBefore;
    private boolean counts = true;

    private Turn(Admission.Place place, QueryLimits limits, Timer.Sample time) {
      this.place = place;
      this.limits = limits;
      this.time = time;
    }

    /** Throws a {@code StatementException} for a wrong statement. */
    public PreparedQuery prepare(QueryText sql) {
      return plans.get(sql);
    }

    /** Starts a run within the limits. Close it before the tables. */
    public ResultCursor open(PreparedQuery query, Tables tables) {
      lastRun = query.open(tables, Instant.now(), limits.time(), limits.rows());
      return lastRun;
    }

    /** Goes on with a run that has rested since an earlier turn. */
    public void resume(ResultCursor run) {
      lastRun = run;
      rowsBefore = run.rows();
      run.resume();
    }

    @Override
    public void close() {
      place.close();
      if (counts) {
        rows.increment(lastRun == null ? 0 : (double) (lastRun.rows() - rowsBefore));
        record(
            time,
            lastRun != null && (lastRun.isExhausted() || lastRun.isResting()) ? "ok" : "failed");
      }
    }
  }
}
