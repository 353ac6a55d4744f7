package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.DuckDbQueries;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.LoadlineQueries;
import dev.loadline.bench.contender.QueryContender;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.QueryAnswer;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.bench.data.Tpch;
import dev.loadline.bench.report.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;

/** Queries beside DuckDB, whose answers are taken as right, with or without peers. */
final class QueryJobs {

  private static final String DUCKDB = "DuckDB";
  private static final String START = "loadline --version";
  private static final int DAYS = 5;
  private static final double MILLIS_FOR_HTTP = 25;

  private QueryJobs() {}

  static List<Result> everyday(JobRunner lab) throws Exception {
    List<DayFile> days = lab.days(DAYS, lab.rows());
    DuckDbQueries duckDb = duckDbWith(lab, days);
    Map<String, String> queries = new LinkedHashMap<>();
    queries.put(
        "A filtered sum",
        "SELECT count(*), sum(Notional) FROM Trades WHERE Currency = 'EUR' AND Quantity > 5000");
    queries.put(
        "GROUP BY",
        "SELECT Book, Currency, count(*), sum(Notional), sum(Pv) FROM Trades GROUP BY Book, Currency ORDER BY Book, Currency");
    queries.put(
        "A distinct count",
        "SELECT Book, count(DISTINCT Counterparty) FROM Trades GROUP BY Book ORDER BY Book");
    queries.put(
        "The top ten",
        "SELECT AsOfDate, TradeId, Notional FROM Trades ORDER BY Notional DESC, AsOfDate, TradeId LIMIT 10");
    queries.put(
        "A join of two days",
        "SELECT b.Book, count(*), sum(b.Notional - a.Notional) FROM Trades a JOIN Trades b ON a.TradeId = b.TradeId WHERE a.AsOfDate = DATE '%s' AND b.AsOfDate = DATE '%s' GROUP BY b.Book ORDER BY b.Book"
            .formatted(days.get(0).day(), days.get(1).day()));
    queries.put(
        "A rank within a day",
        "SELECT Book, TradeId, Place FROM (SELECT Book, TradeId, rank() OVER (PARTITION BY Book ORDER BY Notional DESC) AS Place FROM Trades WHERE AsOfDate = DATE '%s') ranked WHERE Place <= 3 ORDER BY Book, Place, TradeId"
            .formatted(days.get(0).day()));
    queries.put(
        "One row by its key",
        "SELECT Book, Notional FROM Trades WHERE AsOfDate = DATE '%s' AND TradeId = 'TRD-100000007'"
            .formatted(days.get(0).day()));
    String size = ", with " + Titles.rows((long) DAYS * lab.rows()) + " stored";
    List<Result> results = compare(lab, nodeWith(lab, days), duckDb, queries, size);
    for (Result result : results) {
      result.cost(LOADLINE, DUCKDB).aim(atMost(1));
      result
          .target(
              "times the time of: DuckDB, less 25 ms",
              combined(result, LOADLINE, (own, peer) -> (own - MILLIS_FOR_HTTP) / peer))
          .must(atMost(2));
    }
    return results;
  }

  /** The scale is for the default number of rows, and follows it. */
  static List<Result> tpch(JobRunner lab, double fullScale) throws Exception {
    double scale = Math.max(Tpch.SCALE_OF_ANSWERS, fullScale * lab.options().rows / 1e6);
    Tpch data = Tpch.generate(lab.inputs().folder().resolveSibling("tpch"), scale);
    DuckDbQueries duckDb = lab.enter(new DuckDbQueries(lab.newFolder()));
    for (ShapeTable table : Tpch.tables()) {
      duckDb.load(table, data.file(table));
    }
    LoadlineQueries node = lab.enter(new LoadlineQueries(lab.process("-Xmx1g")));
    node.startWith(data);
    Map<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= Tpch.QUERIES; number++) {
      queries.put("TPC-H " + number, Tpch.query(number));
    }
    List<Result> each = compare(lab, node, duckDb, queries, " at scale " + scale);
    Result mean = new Result("TPC-H at scale " + scale + ", the geometric mean of medians", "ms");
    for (String contender : List.of(LOADLINE, DUCKDB)) {
      each.stream()
          .flatMap(result -> result.median(contender).stream())
          .mapToDouble(Math::log)
          .average()
          .ifPresent(logarithm -> mean.add(contender, Math.exp(logarithm)));
    }
    mean.cost(LOADLINE, DUCKDB).must(atMost(3)).aim(atMost(1.5));
    List<Result> results = new ArrayList<>(each);
    results.add(mean);
    return results;
  }

  static List<Result> export(JobRunner lab) throws Exception {
    DayFile day = lab.day(0, lab.rows());
    DuckDbQueries duckDb = duckDbWith(lab, List.of(day));
    LoadlineQueries node = nodeWith(lab, List.of(day));
    return List.of(
        export(lab, day, duckDb, node, "csv"), export(lab, day, duckDb, node, "parquet"));
  }

  private static Result export(
      JobRunner lab, DayFile day, DuckDbQueries duckDb, LoadlineQueries node, String format)
      throws Exception {
    Path file = lab.newFolder().resolve("day." + format);
    Path printed = file.resolveSibling("printed");
    String sql = "SELECT * FROM Trades WHERE AsOfDate = DATE '%s'".formatted(day.day());
    String where = "AsOfDate=" + day.day();
    Map<String, Rounds.Work> ways = new LinkedHashMap<>();
    ways.put(
        "loadline query",
        () -> node.call(printed, "query", "Trades", "--where", where, "--output=" + file));
    ways.put(
        "loadline sql",
        () -> node.call(printed, "sql", sql, "--max-rows=" + day.rows(), "--output=" + file));
    List<String> verbs = List.copyOf(ways.keySet());
    if (!lab.options().noPeers) {
      ways.put(DUCKDB, () -> duckDb.write(sql, file));
    }
    QueryAnswer right = duckDb.digestOf(day.trades(), day.path());
    Result result = new Result("A day of " + Titles.rows(day.rows()) + " out as " + format, "ms");
    lab.rounds()
        .run(
            round -> {
              round.add(result, START, millis(() -> node.call(printed, "--version")));
              for (var way : round.turns(List.copyOf(ways.entrySet()))) {
                Files.deleteIfExists(file);
                round.add(result, way.getKey(), millis(way.getValue()));
                if (round.number() == 0) {
                  ExpectedAnswers.require(way.getKey(), right, duckDb.digestOf(day.trades(), file));
                }
              }
            });
    double start = result.median(START).orElseThrow();
    for (String verb : verbs) {
      result
          .target(
              "times the time of: DuckDB, for " + verb + " less the JVM's start",
              combined(result, verb, (own, peer) -> (own - start) / peer))
          .must(atMost(3))
          .aim(atMost(1.5));
    }
    return result;
  }

  /** Times every query in every round, and checks each answer. */
  private static List<Result> compare(
      JobRunner lab,
      QueryContender node,
      QueryContender duckDb,
      Map<String, String> queries,
      String size)
      throws Exception {
    record Question(String name, String sql, QueryAnswer right, Result result) {}
    List<Question> questions = new ArrayList<>();
    for (var query : queries.entrySet()) {
      Result result = new Result(query.getKey() + size, "ms");
      questions.add(
          new Question(query.getKey(), query.getValue(), duckDb.ask(query.getValue()), result));
    }
    List<QueryContender> contenders = lab.options().noPeers ? List.of(node) : List.of(node, duckDb);
    lab.rounds()
        .run(
            round -> {
              for (Question question : questions) {
                for (QueryContender contender : round.turns(contenders)) {
                  long start = System.nanoTime();
                  QueryAnswer answer = contender.ask(question.sql());
                  round.add(question.result(), contender.name(), (System.nanoTime() - start) / 1e6);
                  ExpectedAnswers.require(
                      contender.name() + ", for " + question.name() + ",",
                      "no difference",
                      answer.differenceFrom(question.right(), 0).orElse("no difference"));
                }
              }
            });
    return questions.stream().map(Question::result).toList();
  }

  /** A figure from the subject's median and DuckDB's. */
  private static OptionalDouble combined(
      Result result, String subject, DoubleBinaryOperator figure) {
    double own = result.median(subject).orElseThrow();
    return result.median(DUCKDB).stream()
        .mapToDouble(peer -> Math.max(0, figure.applyAsDouble(own, peer)))
        .findFirst();
  }

  private static DuckDbQueries duckDbWith(JobRunner lab, List<DayFile> days) throws Exception {
    DuckDbQueries duckDb = lab.enter(new DuckDbQueries(lab.newFolder()));
    for (DayFile day : days) {
      duckDb.load(day.trades(), day.path());
    }
    return duckDb;
  }

  private static LoadlineQueries nodeWith(JobRunner lab, List<DayFile> days) throws Exception {
    LoadlineNode node = lab.node(LOADLINE, lab.dataset());
    for (DayFile day : days) {
      ExpectedAnswers.load(node, day);
    }
    return new LoadlineQueries(node.process());
  }
}
