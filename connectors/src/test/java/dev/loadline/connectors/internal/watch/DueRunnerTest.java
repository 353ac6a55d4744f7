package dev.loadline.connectors.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Due;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.watch.plan.DuePlan;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class DueRunnerTest extends OnWatchedFolder {

  private static final Due EVENINGS =
      Due.at(LocalTime.of(18, 30))
          .on(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY))
          .inZone(ZoneId.of("Europe/Paris"))
          .except(Set.of(LocalDate.of(2026, 1, 7)));

  private DueRunner runner;
  private int reads;

  @Test
  void aDayThatNeverStartsIsReportedOnceAndIsOverdueUntilItIsLoaded() {
    open(inline("london").due(EVENINGS));
    load("london", 2);

    assertThat(overdueAt("2026-01-05T17:29:59Z")).isEmpty();
    assertThat(overdueAt("2026-01-05T17:30:00Z")).containsExactly("Day=2026-01-05");
    restart();
    load("london", 6);
    assertThat(overdueAt("2026-01-07T23:00:00Z")).containsExactly("Day=2026-01-05");
    assertThat(outcomes).singleElement().extracting(Outcome::id).isEqualTo("due-london-2026-01-05");
    assertThat(outcomes.getFirst().errors())
        .extracting(error -> error.code() + " " + error.message())
        .containsExactly(
            "DEADLINE_MISSED Topic london was due at 2026-01-05T18:30 Europe/Paris, and was not loaded for 2026-01-05 by then. Load it, or add the day to the holidays.");
    load("london", 5);
    assertThat(overdueAt("2026-01-07T23:00:00Z")).isEmpty();
  }

  @Test
  void daysThatPassWhileNoNodeRunsAreReportedButNoneFromBeforeTheFirstLoad() {
    open(inline("london").due(EVENINGS));
    load("london", 5);

    assertThat(overdueAt("2026-01-11T12:00:00Z"))
        .containsExactly("Day=2026-01-06", "Day=2026-01-08", "Day=2026-01-09");
    assertThat(outcomes).hasSize(3);
  }

  @Test
  void aSegmentThatHasNoLoadYetReportsItsDaysToo() {
    dataset = tables().segments(4).addTopic(inline("london").due(EVENINGS).build()).build();
    loader = TestLoader.of(dataset).setTime(Instant.parse("2026-01-05T00:00:00Z"));
    restart();
    load("london", 5);

    assertThat(overdueAt("2026-01-15T12:00:00Z")).hasSize(6);
  }

  @Test
  void aLookReadsEachSegmentOnceForTheFirstDayAndThenOneSegmentForEachDay() {
    dataset = tables().segments(4).addTopic(inline("london").due(EVENINGS).build()).build();
    loader = TestLoader.of(dataset).setTime(Instant.parse("2026-01-15T12:00:00Z"));
    restart();
    int days = DuePlan.of(Definition.of(dataset)).getFirst().daysDue(loader.time()).size();

    runner.look();

    assertThat(reads).isEqualTo(4 + days);
  }

  @Test
  void anotherTopicsRowsDoNotCountAndAnEmptyOrUnscopedLoadDoes() {
    open(inline("london").due(EVENINGS), inline("tokyo"));
    load("tokyo", 5);
    assertThat(overdueAt("2026-01-05T20:00:00Z")).containsExactly("Day=2026-01-05");

    run("\"topics\": [\"london\"], \"scope\": {\"Day\": \"2026-01-05\"}, \"rows\": []");
    run(
        "\"topics\": [\"london\"], \"rows\": [{\"Day\": \"2026-01-06\", \"Id\": \"a\", \"Qty\": 1}]");

    assertThat(overdueAt("2026-01-06T20:00:00Z")).isEmpty();
  }

  @Test
  void aDeliveryMayBeDueOnTheNextWorkingDay() {
    open(inline("london").due(EVENINGS.later(1)));
    load("london", 8);

    assertThat(overdueAt("2026-01-12T17:00:00Z")).isEmpty();
    assertThat(overdueAt("2026-01-12T18:00:00Z")).containsExactly("Day=2026-01-09");
  }

  @Test
  void aWatchMeetsItsDueByLoading() throws IOException {
    start(watch().due(Due.at(LocalTime.MIDNIGHT)));
    restart();
    LocalDate today = LocalDate.ofInstant(loader.time(), ZoneOffset.UTC);
    assertThat(overdueAt(loader.time().toString())).containsExactly("Day=" + today);

    write("data/" + today + "/a.csv", "a,1");
    pass(2);

    assertThat(overdueAt(loader.time().toString())).doesNotContain("Day=" + today);
  }

  @Test
  void aTopicWithoutADateCannotBeDue() {
    DatasetBuilder books =
        Dataset.named("risk")
            .addTable(Table.named("Books").column("Id", ColumnType.STRING).key("Id").build())
            .addTopic(Topic.named("books", Source.inline()).into("Books").due(EVENINGS).build());

    assertThatThrownBy(books::build)
        .hasMessageContaining("due needs one date that names a delivery");
  }

  @Override
  public <T> Optional<T> read(int segment, Function<Tables, T> query) {
    reads++;
    return super.read(segment, query);
  }

  private static Topic.Builder inline(String name) {
    return Topic.named(name, Source.inline()).into("Trades");
  }

  private void open(Topic.Builder... topics) {
    DatasetBuilder builder = tables();
    Arrays.stream(topics).forEach(topic -> builder.addTopic(topic.build()));
    dataset = builder.build();
    loader = TestLoader.of(dataset).setTime(Instant.parse("2026-01-05T00:00:00Z"));
    restart();
  }

  private void restart() {
    runner = new DueRunner(DuePlan.of(Definition.of(dataset)).getFirst(), this, newClock());
  }

  private void load(String topic, int day) {
    run(
        "\"topics\": [\"%s\"], \"scope\": {\"Day\": \"2026-01-%02d\"}, \"rows\": [{\"Id\": \"a\", \"Qty\": 1}]"
            .formatted(topic, day));
  }

  private void run(String fields) {
    assertThat(loader.run("{\"operation\": \"LOAD\", " + fields + "}").errors()).isEmpty();
  }

  private List<String> overdueAt(String time) {
    loader.setTime(Instant.parse(time));
    runner.step();
    runner.step();
    runCommands();
    return runner.statuses().stream().map(WatchStatus::scope).toList();
  }
}
