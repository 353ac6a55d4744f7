package dev.loadline.it.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Expect;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.source.Source;
import dev.loadline.sql.Sql;
import dev.loadline.sql.SqlExpressions;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Commands that wait in line may go through the triggers together. Under random triggers, each must
 * get the outcome and the journal entry that it gets alone.
 */
class RandomSeriesIT {
  private static final int SEEDS_PER_TRIGGER = 10;
  private static final int SEEDS_PER_HISTORY = 50;
  private static final int BURSTS = 5;

  private final Seeds seeds = new Seeds();

  @TempDir Path folder;

  @AutoClose("shutdownNow")
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);

  @Test
  void commandsInLineAreAnsweredAsIfEachCameAlone() {
    seeds.forEachRunOf(
        SEEDS_PER_HISTORY,
        (history, run) -> {
          DatasetBuilder dataset =
              RandomTriggersIT.dataset(
                  run.stream()
                      .filter(seed -> seed % SEEDS_PER_TRIGGER == 0)
                      .map(seed -> new TriggerGenerator().trigger(Choices.of(seed)))
                      .toList());
          dataset.addTrigger(
              "limit", Sql.assertion("SELECT d, k FROM a GROUP BY d, k HAVING count(*) > 5"));
          dataset.addTopic(
              Topic.named("edits", Source.inline())
                  .channel(
                      Channel.into("a")
                          .where(
                              SqlExpressions.on(SampleTable.A.declaration())
                                  .filter("k IS DISTINCT FROM 1"))
                          .deleteWhere(
                              SqlExpressions.on(SampleTable.A.declaration()).filter("k > 3"))
                          .build())
                  .build());
          dataset.addTopic(
              Topic.named("past", Source.inline())
                  .channel(
                      Channel.into("a")
                          .where(
                              SqlExpressions.on(SampleTable.A.declaration())
                                  .filter("d < CURRENT_DATE"))
                          .build())
                  .build());
          List<Command> commands = commands(new SplittableRandom(history));
          List<String> alone = answers(dataset.build(), commands, false, history);
          List<String> inLine = answers(dataset.build(), commands, true, history);
          assertThat(alone).hasSameSizeAs(commands).anyMatch(each -> each.contains("TRIGGER"));
          IntStream.range(0, alone.size())
              .filter(i -> !alone.get(i).equals(inLine.get(i)))
              .findFirst()
              .ifPresent(
                  i ->
                      seeds.fail(
                          run.getFirst(), alone.get(i) + "\nbut in line:\n" + inLine.get(i)));
        });
    seeds.assertNoneFailed();
  }

  @Test
  void aFailureOnANewDayLeavesAnAggregateOfAnAggregateRight() {
    Dataset dataset =
        Dataset.named("nested")
            .addTable(
                Table.named("t")
                    .column("d", ColumnType.INT)
                    .column("id", ColumnType.INT)
                    .column("k", ColumnType.INT)
                    .column("q", ColumnType.INT)
                    .key("d", "id")
                    .partitionBy("d")
                    .build())
            .addTable(
                Table.named("shares")
                    .column("d", ColumnType.INT)
                    .column("n", ColumnType.LONG)
                    .column("share", ColumnType.LONG)
                    .key("d")
                    .partitionBy("d")
                    .build())
            .addTopic(Topic.named("t", Source.inline()).into("t").build())
            .addTrigger(
                "shares",
                Sql.trigger(
                    "SELECT d, count(*) AS n, CAST(1000 / sum(s) AS BIGINT) AS share FROM (SELECT d, k, sum(q) AS s FROM t GROUP BY d, k) GROUP BY d",
                    "shares"))
            .build();
    List<Command> commands = new ArrayList<>();
    for (int day = 0; day < 8; day++) {
      for (int id = 0; id < 3; id++) {
        Row row = Row.of("d", day, "id", id, "k", id % 2, "q", List.of(5, -5, 2).get(id));
        commands.add(Command.load("t").scope("d", day).rows(row).build());
      }
    }

    assertThat(answers(dataset, commands, true, 0))
        .anyMatch(answer -> answer.contains("TRIGGER_FAILED"))
        .isEqualTo(answers(dataset, commands, false, 0));
  }

  @Test
  void aKeyThatRepeatsInOneTableEndsTheSeriesForAll() {
    Dataset dataset =
        Dataset.named("two")
            .addTable(
                Table.named("t")
                    .column("id", ColumnType.INT)
                    .column("k", ColumnType.INT)
                    .key("id")
                    .build())
            .addTable(Table.named("kinds").column("k", ColumnType.INT).key("k").build())
            .addTable(
                Table.named("counts")
                    .column("k", ColumnType.INT)
                    .column("n", ColumnType.LONG)
                    .key("k")
                    .build())
            .addTopic(Topic.named("t", Source.inline()).into("t").into("kinds").build())
            .addTrigger(
                "counts", Sql.trigger("SELECT k, count(*) AS n FROM t GROUP BY k", "counts"))
            .build();
    List<Command> commands = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      Row other = Row.of("id", 100 + i, "k", i % 11 == 10 ? 0 : 1);
      commands.add(Command.load("t").rows(Row.of("id", i, "k", 0), other).build());
    }

    assertThat(answers(dataset, commands, true, 0))
        .anyMatch(answer -> answer.contains("DUPLICATE_KEY"))
        .isEqualTo(answers(dataset, commands, false, 0));
  }

  private static List<Command> commands(SplittableRandom random) {
    List<Command> commands = new ArrayList<>();
    for (SampleTable table : SampleTable.ALL) {
      commands.add(Command.load(table.name()).rows(table.rows(random, day(random), 4, 24)).build());
    }
    for (int burst = 0; burst < BURSTS; burst++) {
      SampleTable table =
          random.nextInt(3) > 0 ? SampleTable.A : SampleTable.ALL.get(random.nextInt(4));
      String topic =
          table.equals(SampleTable.A)
              ? List.of("a", "a", "edits", "edits", "past").get(random.nextInt(5))
              : table.name();
      for (int left = random.nextInt(40); left > 0; left--) {
        List<Row> rows =
            new ArrayList<>(table.rows(random, day(random), 1 + random.nextInt(3), 24));
        Command.Builder command = Command.load(topic);
        switch (random.nextInt(60)) {
          case 0 -> rows.add(rows.getFirst());
          case 1 -> rows.add(rows.removeLast().with(table.key().getLast(), null));
          case 2 -> command.dryRun(true);
          case 3 -> command.expect(new Expect(2L, null));
          case 4 -> command.id("once");
          case 5 -> commands.add(commands.getLast());
          case 6, 7, 8 -> rows.addAll(table.rows(random, day(random), 2, 24));
          default -> command.id("c" + commands.size());
        }
        commands.add(command.maxRejects(random.nextInt(2)).rows(rows).build());
      }
    }
    return commands;
  }

  private static LocalDate day(SplittableRandom random) {
    return SampleTable.DAYS.get(random.nextInt(SampleTable.DAYS.size()));
  }

  /** For each command, its outcome and every row that its steps wrote. */
  private List<String> answers(
      Dataset dataset, List<Command> commands, boolean inLine, long history) {
    MemoryCommands stream = new MemoryCommands("commands");
    MemoryJournal journal = new MemoryJournal("journal");
    Path own = folder.resolve(history + "-" + inLine);
    try (Loader loader =
        Loader.open(
            dataset,
            new LoaderPorts(
                stream, journal, () -> Instant.parse("2026-03-01T00:00:00Z"), threads, threads),
            own,
            Set.of())) {
      SegmentWorker worker = loader.workers().getFirst();
      for (Command command : commands) {
        stream.send(CommandJson.write(command));
        if (!inLine) {
          settle(worker);
        }
      }
      settle(worker);
      worker.release();
    }
    List<String> answers = new ArrayList<>();
    MemoryBudget memory = new MemoryBudget(1 << 24);
    try (Scratch scratch = new Scratch(own.resolve("read"), memory, memory)) {
      CommitReader reader = new CommitReader(journal.records(0).iterator(), JournalPosition.START);
      while (reader.hasNext()) {
        for (JournalEntry entry : reader.next(scratch).entries()) {
          if (entry instanceof JournalEntry.Answer answer
              && answer.id().matches("c\\d+|once|0:\\d+")) {
            answers.add(
                new String(answer.outcome(), UTF_8)
                    + answer.steps().stream().map(RandomSeriesIT::describe).toList());
          }
        }
      }
    }
    return answers;
  }

  private static String describe(Step step) {
    StringBuilder text = new StringBuilder(step.kind() + " " + step.name());
    for (Step.Applied applied : step.changes()) {
      text.append(" ").append(applied.change().partition());
      if (applied.change() instanceof Change.Write write) {
        write
            .entries()
            .all()
            .forEach(
                row ->
                    text.append(row.deleted() ? " -" : " +")
                        .append(HexFormat.of().formatHex(row.bytes(), row.from(), row.end())));
      }
    }
    return text.toString();
  }

  private static void settle(SegmentWorker worker) {
    while (worker.step() == Progress.BUSY) {
      assertThat(worker.status().fault()).isNull();
    }
    assertThat(worker.status().fault()).isNull();
  }
}
