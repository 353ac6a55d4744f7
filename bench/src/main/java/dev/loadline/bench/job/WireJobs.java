package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.JdbcContender;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PostgresContender;
import dev.loadline.bench.contender.Programs;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.QueryAnswer;
import dev.loadline.bench.report.Result;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Reports through PostgreSQL's protocol, beside PostgreSQL holding the same rows. */
final class WireJobs {

  private static final String POSTGRES = "PostgreSQL";
  private static final int DAYS = 5;
  private static final int LOOK_UPS = 20_000;
  private static final String GROUP_BY =
      "SELECT Book, Currency, count(*), sum(Notional) FROM Trades GROUP BY Book, Currency ORDER BY Book, Currency";

  private WireJobs() {}

  static List<Result> run(JobRunner lab) throws Exception {
    PostgresContender server = lab.postgres().orElse(null);
    if (server == null) {
      return List.of();
    }
    List<DayFile> days = lab.days(DAYS, lab.rows());
    DayFile day = days.getFirst();
    int port = Programs.freePort();
    LoadlineNode node =
        lab.node(
            JobRunner.LOADLINE,
            lab.dataset().with(List.of("postgres: {port: " + port + "}"), List.of()));
    SqlLoader filler = lab.own(new SqlLoader(server));
    filler.prepare(day);
    for (DayFile each : days) {
      ExpectedAnswers.load(node, each);
      filler.copy(each);
    }
    filler.disconnect();
    server.settle();
    JdbcContender peer = lab.enter(new JdbcContender(POSTGRES, server.url()));
    List<JdbcContender> contenders =
        List.of(new JdbcContender(JobRunner.LOADLINE, node.process().jdbcUrl(port)), peer);
    List<String> ids =
        new SplittableRandom(1)
            .ints(Math.min(LOOK_UPS, day.rows()), 0, day.rows())
            .mapToObj(id -> String.valueOf(day.edition().trade(id).get(1)))
            .toList();
    QueryAnswer rightGroups = peer.ask(GROUP_BY);
    BigDecimal rightSum = peer.lookUp(day.day(), ids);

    Result groups =
        new Result(
            "GROUP BY over " + Titles.rows((long) DAYS * day.rows()) + ", through pgjdbc", "ms");
    Result fetch = new Result("Fetch " + Titles.rows(day.rows()) + " through pgjdbc", "ms");
    Result lookUp = new Result("A prepared look-up by key, through pgjdbc", "microseconds");
    lab.rounds()
        .run(
            round -> {
              for (JdbcContender each : round.turns(contenders)) {
                round.add(
                    groups,
                    each.name(),
                    millis(
                        () ->
                            ExpectedAnswers.require(
                                each.name(),
                                Optional.empty(),
                                each.ask(GROUP_BY).differenceFrom(rightGroups, 0))));
                round.add(
                    fetch,
                    each.name(),
                    millis(() -> ExpectedAnswers.requireCount(each, day.rows(), each.read(day))));
                round.add(
                    lookUp,
                    each.name(),
                    1e3
                        / ids.size()
                        * millis(
                            () ->
                                ExpectedAnswers.require(
                                    each.name(), rightSum, each.lookUp(day.day(), ids))));
              }
            });
    groups.speed(JobRunner.LOADLINE, POSTGRES).must(atLeast(5));
    fetch.speed(JobRunner.LOADLINE, POSTGRES).must(atLeast(1));
    lookUp.cost(JobRunner.LOADLINE, POSTGRES).must(atMost(2));
    return List.of(groups, fetch, lookUp);
  }
}
