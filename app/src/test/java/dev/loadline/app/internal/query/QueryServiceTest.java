package dev.loadline.app.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.sql.internal.query.PreparedQuery;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryServiceTest {

  private static final QueryLimits BRIEF = new QueryLimits(Duration.ofMillis(1), 1);

  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final QueryService service = new QueryService(List.of(), meters);

  @Test
  void aFifthQueryIsRefusedUntilOneEnds() {
    List<QueryService.Turn> turns =
        Stream.generate(() -> service.admit(new AttentiveClient(), BRIEF)).limit(4).toList();

    assertThat(meters.get("loadline.sql.running").gauge().value()).isEqualTo(4);
    assertThatThrownBy(() -> service.admit(new AttentiveClient(), BRIEF))
        .hasMessage(
            "The node is running 4 queries, which is its limit. This one did not run. Try again.");
    turns.getFirst().close();
    service.admit(new AttentiveClient(), BRIEF).close();
    assertThat(meters.timer("loadline.sql", "status", "refused").count()).isEqualTo(1);
    assertThat(meters.timer("loadline.sql", "status", "failed").count()).isEqualTo(2);
  }

  @Test
  void aStatementIsPlannedOnce() {
    try (QueryService.Turn turn = service.admit(new AttentiveClient(), BRIEF)) {
      assertThat(turn.prepare(new QueryText("SELECT 1")))
          .isSameAs(turn.prepare(new QueryText("SELECT 1")));
    }
    assertThat(meters.counter("loadline.sql.plans").count()).isEqualTo(1);
  }

  @Test
  void theStatementsUsedLeastLeaveAFullCache() {
    PreparedQuery any = new PreparedQuery("SELECT 1", List.of());
    List<String> planned = new ArrayList<>();
    PlanCache cache =
        new PlanCache(
            sql -> {
              planned.add(sql.sql());
              return any;
            });
    for (int other = 0; other < PlanCache.MOST_STATEMENTS; other++) {
      cache.get(new QueryText("often"));
      cache.get(new QueryText("" + other));
    }
    cache.get(new QueryText("0"));
    assertThat(planned).containsOnlyOnce("often").endsWith("0");

    cache.get(new QueryText("x".repeat(PlanCache.MOST_CHARACTERS)));
    cache.get(new QueryText("often"));
    assertThat(planned).endsWith("often");
  }

  private static final class AttentiveClient implements Admission.Client {
    @Override
    public Duration stalledFor() {
      return Duration.ZERO;
    }

    @Override
    public void check() {}

    @Override
    public void cutOff() {
      throw new AssertionError("A client that reads was cut off.");
    }
  }
}
