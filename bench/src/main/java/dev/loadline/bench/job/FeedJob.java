package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;

import dev.loadline.bench.contender.FeedReader;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.report.Result;
import java.util.ArrayList;
import java.util.List;

/** Loads a new day each round into a dataset with no change feed, and into the same with one. */
final class FeedJob {

  private FeedJob() {}

  static List<Result> run(Lab lab) throws Exception {
    int rows = lab.options().share(5);
    LoadlineNode fed = lab.node("changes: true", lab.dataset().withChanges());
    LoadlineNode plain = lab.node("No feed", lab.dataset());
    FeedReader feed = lab.own(new FeedReader(fed));
    Result result = new Result("Load " + Titles.rows(rows) + " with a change feed", "ms");
    List<DayFile> files = new ArrayList<>();
    lab.rounds()
        .run(
            round -> {
              DayFile file = lab.day(files.size(), rows, 0);
              files.add(file);
              for (LoadlineNode node : round.turns(List.of(fed, plain))) {
                double loaded = millis(() -> Answers.load(node, file));
                round.add(result, node.name(), loaded);
                // Waiting also keeps the feed's work out of the other's turn.
                if (node.equals(fed)) {
                  double published = loaded + millis(feed::awaitOperation);
                  round.add(result, "changes: true, until all are read", published);
                }
              }
            });
    Answers.requireDays(fed, files);
    Answers.requireDays(plain, files);
    Answers.require(
        "The feed", files.getLast().expected().trades(), feed.written(lab.shape().trades()));
    if (lab.own(new FeedReader(plain)).exists()) {
      throw new IllegalStateException("A dataset with no feed has a Kafka topic for one.");
    }
    result.cost(fed.name(), plain.name());
    return List.of(result);
  }
}
