package dev.loadline.connectors.internal.watch;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.maintenance.GuardedClock;
import dev.loadline.processor.internal.watch.plan.RetentionPlan;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RetentionTest extends OnWatchedFolder {
  private static final Retention THREE_DAYS = Retention.of("old", List.of("trades"), "Day", 3);

  private RetentionRunner retentionRunner;
  private GuardedClock clock;

  private void loadFiveDays(Retention rule) throws IOException {
    for (int day = 1; day <= 5; day++) {
      write("data/2026-01-0" + day + "/a.csv", "a,1");
    }
    dataset = tables().addTopic(topic("trades", csv()).build()).addRetention(rule).build();
    loader = TestLoader.of(dataset);
    loader.run(Command.load("trades").all(true).build());
    clock = newClock();
    retentionRunner =
        new RetentionRunner(new RetentionPlan(Definition.of(dataset), rule), this, clock);
  }

  private void stepAt(String time) {
    loader.setTime(Instant.parse(time));
    retentionRunner.step();
    runCommands();
  }

  @Test
  void datesAreUnloadedAsTheyGrowOldLessThoseThatAreKept() throws IOException {
    loadFiveDays(THREE_DAYS.keeping(date -> date.getDayOfMonth() == 2));
    stepAt("2026-01-06T00:00:00Z");
    stepAt("2026-01-06T23:59:59Z");
    assertThat(rows()).containsExactly("2 a=1", "3 a=1", "4 a=1", "5 a=1");
    stepAt("2026-01-07T00:00:00Z");
    assertThat(rows()).containsExactly("2 a=1", "4 a=1", "5 a=1");
    assertThat(outcomes).hasSize(2).allMatch(o -> o.command().actor().equals("retention old"));
  }

  @Test
  void aMonthsLastDateWithRowsIsKeptWithWhatWasDerivedForIt() throws IOException {
    Retention rule = Retention.of("old", List.of("trades"), "Day", 35).keepingMonthEnds();
    write("data/2026-09-01/a.csv", "a,100");
    write("data/2026-09-30/a.csv", "a,1");
    write("data/2026-10-29/a.csv", "a,20");
    write("data/2026-10-30/a.csv", "a,2");
    dataset =
        tables()
            .addTopic(topic("trades", csv()).build())
            .addRetention(rule)
            .addTable(
                Table.named("ToDate")
                    .column("Day", DATE)
                    .column("Qty", INT)
                    .key("Day")
                    .partitionBy("Day")
                    .build())
            .addTrigger("toDate", new MonthToDate())
            .build();
    loader = TestLoader.of(dataset);
    loader.run(Command.load("trades").all(true).build());
    retentionRunner =
        new RetentionRunner(new RetentionPlan(Definition.of(dataset), rule), this, loader::time);

    stepAt("2026-10-31T00:00:00Z");
    assertThat(loader.seals()).containsExactly("Day=2026-09-30");

    stepAt("2027-01-01T00:00:00Z");
    assertThat(rows()).containsExactly("30 a=1", "30 a=2");
    assertThat(loader.query("ToDate").stream().map(row -> row.get("Qty"))).containsExactly(101, 22);
    assertThat(outcomes).hasSize(2).noneMatch(Outcome::failed);
  }

  private record MonthToDate() implements DataOperationTrigger {
    @Override
    public Set<String> inputs() {
      return Set.of("Trades");
    }

    @Override
    public Set<String> outputs() {
      return Set.of("ToDate");
    }

    @Override
    public void run(Transaction transaction, OperationContext context) {
      Map<Integer, Integer> sums = new HashMap<>();
      List<Row> totals = new ArrayList<>();
      for (Row trade : transaction.query("Trades")) {
        LocalDate day = trade.getDate("Day");
        totals.add(
            Row.of(
                "Day",
                day,
                "Qty",
                sums.merge(day.getMonthValue(), trade.getInt("Qty"), Integer::sum)));
      }
      transaction.replace("ToDate", Condition.all(), totals);
    }
  }

  @Test
  void aKeptDateThatDependsOnNoOtherIsNotSealedAndASealedOneStays() throws IOException {
    loadFiveDays(THREE_DAYS.keepingMonthEnds());
    loader.run(Command.seal().scope("Day", "2026-01-02").build());

    stepAt("2026-03-01T00:00:00Z");

    assertThat(rows()).containsExactly("2 a=1", "5 a=1");
    assertThat(loader.seals()).containsExactly("Day=2026-01-02");
    assertThat(outcomes).noneMatch(Outcome::failed);
  }

  @Test
  void aClockThatJumpsAheadUnloadsNothingEarly() throws IOException {
    loadFiveDays(THREE_DAYS);
    leap = Duration.ofDays(400);
    stepAt("2026-01-04T12:00:00Z");
    leap = Duration.ofMinutes(30);
    stepAt("2026-01-04T23:45:00Z");
    assertThat(rows()).hasSize(5);
    stepAt("2026-01-05T00:00:00Z");
    assertThat(rows()).hasSize(4);
  }

  @Test
  void aDateThatKafkaContradictsUnloadsNothing() throws IOException {
    loadFiveDays(THREE_DAYS);
    loader.setTime(Instant.parse("2027-02-05T00:00:00Z"));
    clock.witness(Instant.parse("2026-01-04T00:00:00Z"));
    stepAt("2027-02-05T00:00:01Z");
    assertThat(rows()).hasSize(5);
  }

  @Test
  void daysBeginInTheRulesZone() throws IOException {
    loadFiveDays(THREE_DAYS.inZone(ZoneId.of("Asia/Tokyo")));
    stepAt("2026-01-04T14:59:00Z");
    assertThat(rows()).hasSize(5);
    stepAt("2026-01-04T15:00:00Z");
    assertThat(rows()).hasSize(4);
  }

  @Test
  void onlyTheOwnerUnloads() throws IOException {
    loadFiveDays(THREE_DAYS);
    owned = segment -> false;
    stepAt("2027-01-01T00:00:00Z");
    assertThat(rows()).hasSize(5);
    owned = segment -> true;
    stepAt("2027-01-01T00:00:01Z");
    assertThat(rows()).isEmpty();
  }

  @Test
  void aDateOnWhichKeepFailsIsKept() throws IOException {
    loadFiveDays(THREE_DAYS.keeping(date -> 1 / (date.getDayOfMonth() - 4) > 5));
    stepAt("2027-01-01T00:00:00Z");
    assertThat(rows()).containsExactly("4 a=1");
  }

  @Test
  void anUnloadThatWasLostIsSentAgainAfterAnHour() throws IOException {
    loadFiveDays(THREE_DAYS);
    loader.setTime(Instant.parse("2026-01-05T00:00:00Z"));
    retentionRunner.step();
    stream.removeFirst().outcome().completeExceptionally(new IllegalStateException("unknown"));
    stepAt("2026-01-05T00:59:00Z");
    assertThat(rows()).hasSize(5);
    stepAt("2026-01-05T01:00:00Z");
    assertThat(rows()).hasSize(4);
  }

  @Test
  void aChannelsOwnUnloadTakesNoOtherDateWithIt() throws IOException {
    write("data/2026-01-01/a.csv", "a,1", "b,1");
    write(MON + "a.csv", "a,1");
    Channel channel =
        Channel.into("Trades").unload(Unload.where(any -> Condition.equal("Id", "a"))).build();
    dataset =
        tables()
            .addTopic(Topic.named("trades", csv().build()).channel(channel).build())
            .addRetention(THREE_DAYS)
            .build();
    loader = TestLoader.of(dataset);
    loader.run(Command.load("trades").all(true).build());
    retentionRunner =
        new RetentionRunner(
            new RetentionPlan(Definition.of(dataset), THREE_DAYS), this, loader::time);
    stepAt("2026-01-06T00:00:00Z");
    assertThat(rows()).containsExactly("1 b=1", "5 a=1");
  }

  @Test
  void aWatchsReplaceBringsBackNoDateThatWasUnloaded() throws IOException {
    Retention rule = THREE_DAYS.keeping(date -> date.getDayOfMonth() == 2);
    String old = "Day,Id,Qty\n2026-01-01,a,1\n2026-01-02,a,1\n2026-01-03,a,1\n";
    writeText("data/old.csv", old);
    start(
        tables()
            .addTopic(topic("trades", CsvSource.at(folder, "data/*.csv")).build())
            .addWatch(watch().build())
            .addRetention(rule));
    assertThat(rows()).as("a first load is whole").hasSize(3);
    retentionRunner =
        new RetentionRunner(new RetentionPlan(Definition.of(dataset), rule), this, loader::time);
    retentionRunner.step();
    runCommands();
    assertThat(rows()).containsExactly("2 a=1");

    LocalDate today = LocalDate.ofInstant(loader.time(), ZoneOffset.UTC);
    writeText("data/new.csv", "Day,Id,Qty\n" + today + ",n,1\n");
    pass(1);
    List<String> kept = List.of("2 a=1", today.getDayOfMonth() + " n=1");
    assertThat(rows()).isEqualTo(kept);
    assertThat(loader.run("{\"operation\": \"REPLAY\", \"from\": \"start\"}").errors()).isEmpty();
    assertThat(rows()).isEqualTo(kept);

    loader.run(Command.replace("trades").all(true).build());
    assertThat(rows()).as("a command by hand loads what it is asked to").hasSize(4);
  }
}
