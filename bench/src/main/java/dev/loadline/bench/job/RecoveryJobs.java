package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.BenchmarkNodeProcess;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.report.Result;
import java.util.List;
import java.util.stream.Stream;

/** Times starts of a node that holds ten days, from the launch until it has served a read. */
final class RecoveryJobs {

  private static final int DAYS = 10;
  private static final String REBUILDING = "Start with only the journal";
  private static final String FOLDING = "The same, less a start with the store";
  private static final String BACKING_UP = "loadline backup";
  private static final String IMPORTING = "loadline import";
  private static final String IMPORTING_ALONE = "The same, less a node's first start";
  private static final String LOADING = "Loading from CSV";

  private RecoveryJobs() {}

  static List<Result> restart(JobRunner lab) throws Exception {
    BenchmarkNodeProcess.cacheClasses(lab.options().launcher.toAbsolutePath());
    List<DayFile> files = lab.days(DAYS, lab.rows());
    long rows = (long) DAYS * lab.rows();
    if (lab.options().baseline != null) {
      BenchmarkNodeProcess.cacheClasses(lab.options().baseline.toAbsolutePath());
    }
    List<LoadlineNode> full = lab.builds(lab.dataset());
    for (LoadlineNode node : full) {
      for (DayFile file : files.subList(0, DAYS - 1)) {
        ExpectedAnswers.load(node, file);
      }
    }
    LoadlineNode empty = lab.node("Empty store", lab.dataset());
    List<LoadlineNode> nodes = Stream.concat(full.stream(), Stream.of(empty)).toList();
    DayFile last = files.getLast();
    Result result =
        new Result("Restart after SIGKILL, with " + Titles.rows(rows) + " stored", "ms");
    lab.rounds()
        .cold()
        .run(
            round -> {
              for (LoadlineNode node : round.turns(nodes)) {
                // Every kill follows a commit, or later rounds would have nothing to recover.
                node.prepare(last);
                boolean holdsRows = full.contains(node);
                if (holdsRows) {
                  ExpectedAnswers.load(node, last);
                }
                node.kill();
                round.add(result, node.name(), millis(node::start));
                ExpectedAnswers.requireCount(node, holdsRows ? rows : 0, node.count());
              }
            });
    for (LoadlineNode node : full) {
      ExpectedAnswers.requireDays(node, files);
    }
    result.cost(LOADLINE, empty.name()).must(atMost(1.5));
    result.speed(LOADLINE, JobRunner.BASELINE).must(atLeast(1));
    return List.of(result);
  }

  static List<Result> backup(JobRunner lab) throws Exception {
    BenchmarkNodeProcess.cacheClasses(lab.options().launcher.toAbsolutePath());
    List<DayFile> files = lab.days(DAYS, lab.rows());
    long rows = (long) DAYS * lab.rows();
    LoadlineNode node = lab.node(LOADLINE, lab.dataset());
    LoadlineNode heir = lab.node("Imported", lab.dataset());
    Result result = new Result("Back up and import " + Titles.rows(rows), "ns a row");
    for (DayFile file : files) {
      result.add(LOADING, 1e6 * millis(() -> ExpectedAnswers.load(node, file)) / file.rows());
    }
    lab.rounds()
        .cold()
        .run(
            round -> {
              heir.stop();
              heir.process().clear();
              double plainStart = millis(heir::start);
              heir.stop();
              heir.process().clear();
              node.process().clear();
              round.add(result, BACKING_UP, 1e6 * millis(node.process()::backUp) / rows);
              double importing = millis(() -> heir.process().importFrom(node.process()));
              round.add(result, IMPORTING, 1e6 * importing / rows);
              round.add(result, IMPORTING_ALONE, 1e6 * Math.max(1, importing - plainStart) / rows);
              heir.start();
              ExpectedAnswers.requireCount(heir, rows, heir.count());
            });
    ExpectedAnswers.requireDays(heir, files);
    result.speed(BACKING_UP, LOADING, "for the backup").must(atLeast(1));
    result.speed(IMPORTING, LOADING, "for the import").must(atLeast(1));
    result.speed(IMPORTING_ALONE, LOADING, "for the import with the start taken off");
    return List.of(result);
  }

  static List<Result> rebuild(JobRunner lab) throws Exception {
    BenchmarkNodeProcess.cacheClasses(lab.options().launcher.toAbsolutePath());
    List<DayFile> files = lab.days(DAYS, lab.rows());
    long rows = (long) DAYS * lab.rows();
    LoadlineNode node = lab.node(LOADLINE, lab.dataset());
    Result result = new Result("Rebuild " + Titles.rows(rows) + " from the journal", "ns a row");
    for (DayFile file : files) {
      result.add(LOADING, 1e6 * millis(() -> ExpectedAnswers.load(node, file)) / file.rows());
    }
    lab.rounds()
        .cold()
        .run(
            round -> {
              node.stop();
              double plainStart = millis(node::start);
              node.stop();
              node.process().deleteStore();
              double rebuild = millis(node::start);
              round.add(result, REBUILDING, 1e6 * rebuild / rows);
              // The loads' times hold no start of a JVM and a broker either.
              round.add(result, FOLDING, 1e6 * Math.max(1, rebuild - plainStart) / rows);
              ExpectedAnswers.requireCount(node, rows, node.count());
            });
    ExpectedAnswers.requireDays(node, files);
    result.speed(REBUILDING, LOADING).must(atLeast(2));
    result.speed(FOLDING, LOADING, "with the start taken off");
    return List.of(result);
  }
}
