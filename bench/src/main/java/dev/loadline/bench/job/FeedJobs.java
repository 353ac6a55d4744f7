package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.Contender;
import dev.loadline.bench.contender.FeedReader;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PostgresContender;
import dev.loadline.bench.contender.PostgresReplica;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.report.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Gives the same commands to a dataset with no change feed, and to the same with one. */
final class FeedJobs {

  private static final int DIFFERING_ROWS = 200;
  private static final String READ = "changes: true, until all are read";
  private static final String BASELINE_READ = "Baseline, until all are read";

  private interface Step {
    void run(LoadlineNode node) throws Exception;
  }

  private final LoadlineNode fed;
  private final LoadlineNode plain;
  private final FeedReader feed;

  private FeedJobs(JobRunner lab) throws Exception {
    fed = lab.node("changes: true", lab.dataset().withChanges());
    plain = lab.node("No feed", lab.dataset());
    feed = lab.own(new FeedReader(fed));
  }

  /** Loads a new day each round. */
  static List<Result> load(JobRunner lab) throws Exception {
    FeedJobs job = new FeedJobs(lab);
    int rows = lab.share(5);
    Result result = new Result("Load " + Titles.rows(rows) + " with a change feed", "ms");
    List<DayFile> files = new ArrayList<>();
    LoadlineNode baseline = lab.baseline(lab.dataset().withChanges()).orElse(null);
    FeedReader baselineFeed = baseline == null ? null : lab.own(new FeedReader(baseline));
    lab.rounds()
        .run(
            round -> {
              DayFile file = lab.day(files.size(), rows);
              files.add(file);
              job.time(round, result, node -> ExpectedAnswers.load(node, file));
              if (baseline != null && baselineFeed != null) {
                round.add(
                    result,
                    BASELINE_READ,
                    millis(
                        () -> {
                          ExpectedAnswers.load(baseline, file);
                          baselineFeed.awaitOperation();
                        }));
              }
            });
    job.check(files, files.getLast().expected().of(lab.shape().trades()));
    if (lab.own(new FeedReader(job.plain)).exists()) {
      throw new IllegalStateException("A dataset with no feed has a Kafka topic for one.");
    }
    result.cost(job.fed.name(), job.plain.name());
    result.speed(READ, BASELINE_READ).must(atLeast(3));
    return List.of(result);
  }

  /** Copies a stored day into an empty replica each round, beside COPY from the day's file. */
  static List<Result> replica(JobRunner lab) throws Exception {
    PostgresContender server = lab.postgres().orElse(null);
    if (server == null) {
      return List.of();
    }
    DayFile file = lab.day(0, lab.rows());
    SqlLoader peer = lab.enter(new SqlLoader(server));
    LoadlineNode node =
        lab.enter(new LoadlineNode(JobRunner.LOADLINE, lab.dataset().withChanges(), lab.process()));
    PostgresReplica replica = lab.own(new PostgresReplica(node, server));
    node.start();
    ExpectedAnswers.load(node, file);
    Result result = new Result("Copy " + Titles.rows(file.rows()) + " into a replica", "ms");
    lab.rounds()
        .run(
            round -> {
              for (Contender contender : round.turns(List.<Contender>of(node, peer))) {
                if (contender.equals(node)) {
                  replica.empty();
                  round.add(result, node.name(), millis(replica::copy));
                } else {
                  peer.prepare(file);
                  round.add(result, peer.name(), millis(() -> peer.copy(file)));
                }
              }
            });
    ExpectedAnswers.require(
        "The replica", file.expected().of(file.trades()), replica.digest(file.trades()));
    result.speed(node.name(), peer.name()).must(atLeast(0.5));
    return List.of(result);
  }

  /** Replaces a day with two editions of it in turn. */
  static List<Result> replace(JobRunner lab) throws Exception {
    FeedJobs job = new FeedJobs(lab);
    int rows = lab.rows();
    int differing = Math.min(rows, DIFFERING_ROWS);
    List<DayFile> storedAndOther =
        Arrays.asList(lab.day(0, rows), lab.inputs().day(0, rows, differing));
    ExpectedAnswers.load(job.plain, storedAndOther.getFirst());
    ExpectedAnswers.load(job.fed, storedAndOther.getFirst());
    job.feed.awaitOperation();
    Result result =
        new Result(
            "Replace %s, of which %d differ, with a change feed"
                .formatted(Titles.rows(rows), differing),
            "ms");
    lab.rounds()
        .run(
            round -> {
              Collections.reverse(storedAndOther);
              job.time(
                  round, result, node -> ExpectedAnswers.replace(node, storedAndOther.getFirst()));
            });
    DayFile stored = storedAndOther.getFirst();
    job.check(List.of(stored), stored.edition().differenceFrom(storedAndOther.getLast().edition()));
    result.cost(job.fed.name(), job.plain.name()).must(atMost(1.5)).aim(atMost(1.2));
    return List.of(result);
  }

  private void time(Rounds.Round round, Result result, Step step) throws Exception {
    for (LoadlineNode node : round.turns(List.of(fed, plain))) {
      double done = millis(() -> step.run(node));
      round.add(result, node.name(), done);
      // Waiting also keeps the feed's work out of the other's turn.
      if (node.equals(fed)) {
        double published = done + millis(feed::awaitOperation);
        round.add(result, READ, published);
      }
    }
  }

  private void check(List<DayFile> stored, Digest lastWritten) throws Exception {
    ExpectedAnswers.requireDays(fed, stored);
    ExpectedAnswers.requireDays(plain, stored);
    ExpectedAnswers.require("The feed", lastWritten, feed.written(stored.getLast().trades()));
  }
}
