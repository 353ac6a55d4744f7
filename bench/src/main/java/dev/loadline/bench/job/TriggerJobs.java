package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.DayLoader;
import dev.loadline.bench.contender.DuckDb;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.Corrections;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Desks;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.TimedTrigger;
import dev.loadline.bench.report.Result;
import dev.loadline.processor.command.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Loads and corrections under one trigger at a time. */
final class TriggerJobs {
  private static final int CORRECTIONS = 200;
  private static final int TIMES_LARGER = 10;
  private static final List<TimedTrigger> IN_SQL =
      List.of(TimedTrigger.MAXIMUM, TimedTrigger.JOINED_SUM, TimedTrigger.JOINED_ROWS);

  private TriggerJobs() {}

  /** Beside DuckDB with no key, which derives the same tables in the load's transaction. */
  static List<Result> loads(JobRunner lab) throws Exception {
    DayFile file = lab.day(0, lab.rows());
    List<Result> results = new ArrayList<>();
    for (TimedTrigger trigger : IN_SQL) {
      Result result =
          new Result("Load " + Titles.rows(file.rows()) + " under " + trigger.title(), "ms");
      try (LoadlineNode node = node(lab, trigger);
          SqlLoader duckDb =
              lab.enter(new SqlLoader(new DuckDb(lab.newFolder(), DuckDb.Way.KEYLESS), trigger))) {
        List<DayLoader> contenders = lab.options().noPeers ? List.of(node) : List.of(node, duckDb);
        DayJobs.timeRounds(lab.rounds(), contenders, file, result);
        Digest expected =
            trigger.expected(
                lab.shape(),
                file.day(),
                new Corrections(lab.shape(), file, CommandMix.PLAIN).trades());
        ExpectedAnswers.require(
            LOADLINE, expected, node.digest(trigger.table(lab.shape()), file.day()));
        if (!lab.options().noPeers) {
          ExpectedAnswers.require(
              duckDb.name(), expected, duckDb.digest(trigger.table(lab.shape()), file.day()));
        }
      }
      result.speed(LOADLINE, DuckDb.Way.KEYLESS.title).must(atLeast(1)).aim(atLeast(2));
      results.add(result);
    }
    return results;
  }

  /** One at a time, in a day of the usual size and in one of ten times that. */
  static List<Result> corrections(JobRunner lab) throws Exception {
    List<Result> results = new ArrayList<>();
    for (int rows : List.of(lab.rows(), TIMES_LARGER * lab.rows())) {
      DayFile file = lab.day(0, rows);
      try (Corrected plain = new Corrected(lab, TimedTrigger.DISTINCT, file)) {
        for (TimedTrigger trigger : IN_SQL) {
          try (Corrected own = new Corrected(lab, trigger, file)) {
            results.add(compare(lab, own, plain));
            own.check();
          }
        }
      }
    }
    return results;
  }

  private static Result compare(JobRunner lab, Corrected own, Corrected plain) throws Exception {
    int count = lab.options().commands(CORRECTIONS);
    Result result =
        new Result(
            "Correct %s among %s under %s: the mean of %d, one at a time"
                .formatted(
                    Titles.rows(Corrections.ROWS_A_COMMAND),
                    Titles.rows(own.file.rows()),
                    own.trigger.title(),
                    count),
            "ms");
    lab.rounds()
        .run(
            round -> {
              for (Corrected each : round.turns(List.of(own, plain))) {
                List<Command> commands = each.corrections.next(count);
                round.add(result, each.node.name(), millis(() -> each.run(commands)) / count);
              }
            });
    result.cost(LOADLINE, plain.node.name()).must(atMost(2)).aim(atMost(1.2));
    return result;
  }

  private static LoadlineNode node(JobRunner lab, TimedTrigger trigger) throws Exception {
    LoadlineNode node =
        lab.node(
            trigger == TimedTrigger.DISTINCT ? "Under distinct" : LOADLINE,
            lab.dataset().under(trigger));
    node.run(List.of(Desks.books()));
    return node;
  }

  /** A node that has loaded the day. */
  private static final class Corrected implements AutoCloseable {
    final TimedTrigger trigger;
    final DayFile file;
    final LoadlineNode node;
    final Corrections corrections;

    Corrected(JobRunner lab, TimedTrigger trigger, DayFile file) throws Exception {
      this.trigger = trigger;
      this.file = file;
      node = node(lab, trigger);
      corrections = new Corrections(lab.shape(), file, CommandMix.PLAIN);
      ExpectedAnswers.load(node, file);
    }

    void run(List<Command> commands) throws Exception {
      for (Command command : commands) {
        node.run(List.of(command));
      }
    }

    void check() throws IOException {
      Shape shape = file.edition().shape();
      ExpectedAnswers.require(
          node.name(),
          trigger.expected(shape, file.day(), corrections.trades()),
          node.digest(trigger.table(shape), file.day()));
    }

    @Override
    public void close() throws IOException {
      node.close();
    }
  }
}
