package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atMost;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.report.Result;
import java.time.Instant;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Looks back at one day among many, beside loading it. Each round takes a day that no earlier one
 * has rebuilt.
 */
final class PastJob {

  private static final String LOAD = "Loading that day";
  private static final String AS_OF = "A sum of the day as it was";
  private static final String TRACE = "A trace of one row";

  private PastJob() {}

  static List<Result> run(JobRunner lab) throws Exception {
    int dayRows = lab.options().storedDayRows(lab.share(20));
    List<DayFile> days = lab.days(lab.options().days, dayRows);
    LoadlineNode node = lab.node(JobRunner.LOADLINE, lab.dataset());
    for (DayFile day : days) {
      ExpectedAnswers.load(node, day);
    }
    Result result =
        new Result(
            "The past of one day among %s of %s"
                .formatted(Titles.count(days.size(), "days"), Titles.rows(dayRows)),
            "ms");
    lab.rounds()
        .run(
            round -> {
              int number = Math.floorMod(round.number(), days.size());
              DayFile day = days.get(number);
              node.prepare(day);
              round.add(result, LOAD, millis(() -> ExpectedAnswers.load(node, day)));
              String sql =
                  "SELECT count(*), sum(Notional) FROM Trades WHERE AsOfDate = DATE '%s'"
                      .formatted(day.day());
              JsonNode then = node.firstRow(sql, "");
              Instant point = Instant.now();
              ExpectedAnswers.replace(node, lab.inputs().day(number, dayRows, dayRows));
              round.add(
                  result,
                  AS_OF,
                  millis(
                      () ->
                          ExpectedAnswers.require(
                              node.name(), then, node.firstRow(sql, "asOf=" + point))));
              String trace =
                  "/v1/tables/Trades/trace?where=AsOfDate=%s&where=TradeId=%s"
                      .formatted(day.day(), day.edition().trade(dayRows / 2).get(1));
              round.add(
                  result,
                  TRACE,
                  millis(
                      () ->
                          ExpectedAnswers.require(
                              node.name(),
                              "updated",
                              node.get(trace)
                                  .required("rows")
                                  .findValuesAsText("change")
                                  .getLast())));
            });
    for (String read : List.of(AS_OF, TRACE)) {
      result
          .target(
              "times the time of: " + LOAD + ", for: " + read,
              OptionalDouble.of(
                  result.median(read).orElseThrow() / result.median(LOAD).orElseThrow()))
          .must(atMost(2));
    }
    return List.of(result);
  }
}
