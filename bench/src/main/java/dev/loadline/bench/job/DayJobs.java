package dev.loadline.bench.job;

import static dev.loadline.bench.job.Lab.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.above;
import static dev.loadline.bench.report.Bound.atLeast;

import dev.loadline.bench.contender.DayLoader;
import dev.loadline.bench.contender.DuckDb;
import dev.loadline.bench.contender.DuckDb.Way;
import dev.loadline.bench.contender.Postgres;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.report.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Loads, replaces and unloads a whole day, beside databases. */
final class DayJobs {

  private DayJobs() {}

  static List<Result> load(Lab lab) throws Exception {
    List<DayLoader> contenders = new ArrayList<>(List.of(lab.node(LOADLINE, lab.dataset())));
    if (!lab.options().noPeers) {
      contenders.add(enter(lab, new DuckDb(lab.newFolder(), Way.KEYED)));
      contenders.add(enter(lab, new DuckDb(lab.newFolder(), Way.KEYLESS)));
      postgres(lab).ifPresent(contenders::add);
    }
    DayFile file = lab.day(0, lab.options().rows, 0);
    Result result = new Result("Load " + Titles.rows(file.rows()) + " from CSV", "ms");
    DayLoader node = contenders.getFirst();
    result.add("Loadline's first load, for scale", millis(() -> Answers.load(node, file)));
    timeLoads(lab.rounds(), contenders, file, result);
    result.speed(LOADLINE, Way.KEYED.title).must(atLeast(2));
    result.speed(LOADLINE, Postgres.NAME).must(atLeast(5));
    result.speed(LOADLINE, Way.KEYLESS.title).aim(above(1));
    return List.of(result);
  }

  /** Has each contender load the file anew every round. */
  static void timeLoads(Rounds rounds, List<DayLoader> contenders, DayFile file, Result result)
      throws Exception {
    rounds.run(
        round -> {
          for (DayLoader contender : turns(round, contenders)) {
            contender.prepare(file.day());
            round.add(result, contender.name(), millis(() -> Answers.load(contender, file)));
          }
        });
    for (DayLoader contender : contenders) {
      Answers.requireDay(contender, file);
    }
  }

  static List<Result> replaceAndUnload(Lab lab) throws Exception {
    List<DayLoader> contenders = new ArrayList<>(List.of(lab.node(LOADLINE, lab.dataset())));
    if (!lab.options().noPeers) {
      contenders.add(enter(lab, new DuckDb(lab.newFolder(), Way.KEYED)));
      contenders.add(enter(lab, new DuckDb(lab.newFolder(), Way.MERGING)));
    }
    int rows = lab.options().rows;
    Delivery first = Delivery.of(lab, lab.day(0, rows, 0));
    Delivery second = Delivery.of(lab, lab.day(0, rows, 1));
    Result replace = new Result("Replace a date of " + Titles.rows(rows) + ", all changed", "ms");
    Result unload = new Result("Unload a date of " + Titles.rows(rows), "ms");
    lab.rounds()
        .run(
            round -> {
              for (DayLoader contender : turns(round, contenders)) {
                contender.prepare(first.file().day());
                Answers.load(contender, first.deliver());
                DayFile file = second.deliver();
                round.add(
                    replace,
                    contender.name(),
                    millis(() -> Answers.requireCount(contender, rows, contender.replace(file))));
                // Once, and in a warm-up if there is one, to keep these reads out of a recording.
                if (round.number() == Math.max(-1, -lab.options().warmUps)) {
                  Answers.requireDay(contender, file);
                }
                round.add(
                    unload,
                    contender.name(),
                    millis(() -> Answers.requireCount(contender, 0, contender.unload(file.day()))));
                Answers.require(contender.name(), Holdings.NOTHING, contender.holdings(file.day()));
              }
            });
    replace.speed(LOADLINE, Way.KEYED.title).must(atLeast(4));
    replace.speed(LOADLINE, Way.MERGING.title).must(atLeast(4));
    unload.speed(LOADLINE, Way.KEYED.title).must(atLeast(20));
    unload.speed(LOADLINE, Way.MERGING.title).must(atLeast(20));
    return List.of(replace, unload);
  }

  /** Databases have no compiler to warm up, so they take only the last warm-up. */
  private static List<DayLoader> turns(Rounds.Round round, List<DayLoader> contenders) {
    return round.turns(contenders).stream()
        .filter(contender -> round.number() >= -1 || !(contender instanceof SqlLoader))
        .toList();
  }

  private static DayLoader enter(Lab lab, SqlLoader.Database database) throws Exception {
    return lab.enter(new SqlLoader(lab.shape(), database));
  }

  private static Optional<DayLoader> postgres(Lab lab) throws Exception {
    Optional<Path> programs =
        Optional.ofNullable(lab.options().postgres)
            .or(Postgres::installed)
            .filter(Postgres::hasServer);
    if (programs.isPresent()) {
      return Optional.of(enter(lab, new Postgres(programs.get(), lab.newFolder())));
    }
    String reason =
        "PostgreSQL's server was not found. Install it (on Debian: apt-get install postgresql), or name its folder with --postgres.";
    if (System.getenv("LOADLINE_REQUIRE_POSTGRES") != null) {
      throw new IllegalStateException(reason);
    }
    lab.note("Skipped: " + reason);
    return Optional.empty();
  }

  /** One of several files for a day, which is kept aside until it is put in the day's place. */
  private record Delivery(DayFile file, Path aside) {

    static Delivery of(Lab lab, DayFile file) throws Exception {
      return new Delivery(file, Files.move(file.path(), lab.newFolder().resolve("aside.csv")));
    }

    DayFile deliver() throws Exception {
      Files.deleteIfExists(file.path());
      Files.createLink(file.path(), aside);
      return file;
    }
  }
}
