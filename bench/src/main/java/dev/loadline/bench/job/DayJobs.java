package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.BenchmarkNodeProcess;
import dev.loadline.bench.contender.DayLoader;
import dev.loadline.bench.contender.DuckDb;
import dev.loadline.bench.contender.DuckDb.Way;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PostgresContender;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.data.InputFormat;
import dev.loadline.bench.data.Pipeline;
import dev.loadline.bench.report.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Loads, replaces and unloads a whole day, beside databases. */
final class DayJobs {

  private DayJobs() {}

  /** Beside DuckDB with no key, whose speed it must have so many times. */
  static Result load(JobRunner lab, InputFormat format, Pipeline pipeline, double must)
      throws Exception {
    DayFile file = lab.inputs().variant(lab.day(0, lab.rows()), format, pipeline);
    Result result = timeLoads(lab, contenders(lab, Way.KEYLESS), file);
    result.speed(LOADLINE, Way.KEYLESS.title).must(atLeast(must)).aim(atLeast(2));
    lab.compareWithBaseline(result);
    return result;
  }

  /** Beside DuckDB with no key. */
  static List<Result> replace(JobRunner lab, InputFormat format) throws Exception {
    Replacement times = timeReplacements(lab, contenders(lab, Way.KEYLESS), format);
    times.replace().speed(LOADLINE, Way.KEYLESS.title).must(atLeast(1.2)).aim(atLeast(2));
    lab.compareWithBaseline(times.replace());
    return List.of(times.replace(), times.unload());
  }

  static List<Result> gzip(JobRunner lab) throws Exception {
    Result load = load(lab, InputFormat.GZIP, Pipeline.PLAIN, 1.2);
    return List.of(load, replace(lab, InputFormat.GZIP).getFirst());
  }

  /** Beside databases that keep a primary key, as Loadline does. */
  static List<Result> keyed(JobRunner lab) throws Exception {
    List<DayLoader> loaders = contenders(lab, Way.KEYED);
    Optional<PostgresContender> server = lab.options().noPeers ? Optional.empty() : lab.postgres();
    if (server.isPresent()) {
      loaders.add(lab.enter(new SqlLoader(server.get())));
    }
    Result load = timeLoads(lab, loaders, lab.day(0, lab.rows()));
    load.speed(LOADLINE, Way.KEYED.title).must(atLeast(2));
    load.speed(LOADLINE, PostgresContender.NAME).must(atLeast(5));
    Replacement times =
        timeReplacements(lab, contenders(lab, Way.KEYED, Way.MERGING), InputFormat.CSV);
    for (Way way : List.of(Way.KEYED, Way.MERGING)) {
      times.replace().speed(LOADLINE, way.title).must(atLeast(4));
      times.unload().speed(LOADLINE, way.title).must(atLeast(20));
    }
    return List.of(load, times.replace(), times.unload());
  }

  /** Each round starts a node on an empty folder, and the shared one is the warm one. */
  static Result first(JobRunner lab) throws Exception {
    BenchmarkNodeProcess.cacheClasses(lab.options().launcher.toAbsolutePath());
    DayFile file = lab.day(0, lab.rows());
    LoadlineNode warm = lab.sharedNodes().getFirst();
    String cold = "A node's first load";
    Result result = new Result("A node's first load, of " + Titles.rows(file.rows()), "ms");
    lab.rounds()
        .run(
            round -> {
              warm.prepare(file);
              round.add(result, "A warm load", millis(() -> ExpectedAnswers.load(warm, file)));
              if (round.number() >= 0) {
                try (LoadlineNode fresh = lab.node(cold, lab.dataset())) {
                  round.add(result, cold, millis(() -> ExpectedAnswers.load(fresh, file)));
                  if (round.number() == 0) {
                    ExpectedAnswers.requireDay(fresh, file);
                  }
                }
              }
            });
    result.cost(cold, "A warm load").must(atMost(2.5)).aim(atMost(1.5));
    return result;
  }

  /** What a load adds to the journal's files, which is the same every time. */
  static Result journal(JobRunner lab) throws Exception {
    DayFile file = lab.day(0, lab.rows());
    Result result = new Result("The journal of " + Titles.rows(file.rows()), "bytes a row");
    for (LoadlineNode node : lab.sharedNodes()) {
      node.prepare(file);
      long before = node.process().journalBytes();
      ExpectedAnswers.load(node, file);
      result.add(node.name(), (double) (node.process().journalBytes() - before) / file.rows());
      ExpectedAnswers.requireDay(node, file);
    }
    result.size(LOADLINE, JobRunner.BASELINE).must(atMost(0.8)).aim(atMost(0.5));
    return result;
  }

  /** Has each contender load the file anew every round. */
  static void timeLoads(Rounds rounds, List<DayLoader> contenders, DayFile file, Result result)
      throws Exception {
    timeRounds(rounds, contenders, file, result);
    for (DayLoader contender : contenders) {
      ExpectedAnswers.requireDay(contender, file);
    }
  }

  /** The same, where the caller checks the tables. */
  static void timeRounds(Rounds rounds, List<DayLoader> contenders, DayFile file, Result result)
      throws Exception {
    rounds.run(
        round -> {
          for (DayLoader contender : turns(round, contenders)) {
            contender.prepare(file);
            round.add(
                result, contender.name(), millis(() -> ExpectedAnswers.load(contender, file)));
          }
        });
  }

  private static Result timeLoads(JobRunner lab, List<DayLoader> contenders, DayFile file)
      throws Exception {
    String from = " from " + file.format().title() + file.pipeline().title();
    Result result = new Result("Load " + Titles.rows(file.rows()) + from, "ms");
    timeLoads(lab.rounds(), contenders, file, result);
    return result;
  }

  private record Replacement(Result replace, Result unload) {}

  private static Replacement timeReplacements(
      JobRunner lab, List<DayLoader> contenders, InputFormat format) throws Exception {
    int rows = lab.rows();
    DayFile first = lab.day(0, rows);
    DayFile file = lab.inputs().variant(lab.inputs().day(0, rows, rows), format, Pipeline.PLAIN);
    String date = " a date of " + Titles.rows(rows);
    Result replace = new Result("Replace" + date + ", all changed, from " + format.title(), "ms");
    Result unload = new Result("Unload" + date, "ms");
    lab.rounds()
        .run(
            round -> {
              for (DayLoader contender : turns(round, contenders)) {
                contender.prepare(first);
                ExpectedAnswers.load(contender, first);
                round.add(
                    replace,
                    contender.name(),
                    millis(() -> ExpectedAnswers.replace(contender, file)));
                // Once, and in a warm-up if there is one, to keep these reads out of a recording.
                if (round.number() == Math.max(-1, -lab.options().warmUps)) {
                  ExpectedAnswers.requireDay(contender, file);
                }
                round.add(
                    unload,
                    contender.name(),
                    millis(
                        () -> ExpectedAnswers.requireCount(contender, 0, contender.unload(file))));
                ExpectedAnswers.require(
                    contender.name(), Holdings.NOTHING, contender.holdings(file));
              }
            });
    return new Replacement(replace, unload);
  }

  private static List<DayLoader> contenders(JobRunner lab, Way... peers) throws Exception {
    List<DayLoader> contenders = new ArrayList<>(lab.sharedNodes());
    for (Way way : lab.options().noPeers ? List.<Way>of() : List.of(peers)) {
      contenders.add(lab.enter(new SqlLoader(new DuckDb(lab.newFolder(), way))));
    }
    return contenders;
  }

  /** Databases have no compiler to warm up, so they take only the last warm-up. */
  private static List<DayLoader> turns(Rounds.Round round, List<DayLoader> contenders) {
    return round.turns(contenders).stream()
        .filter(contender -> round.number() >= -1 || !(contender instanceof SqlLoader))
        .toList();
  }
}
