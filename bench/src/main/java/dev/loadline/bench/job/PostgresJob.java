package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;

import dev.loadline.bench.contender.Contender;
import dev.loadline.bench.contender.JdbcContender;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PostgresContender;
import dev.loadline.bench.contender.SqlLoader;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.report.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Loads a day from PostgreSQL, beside a program that only reads its rows. */
final class PostgresJob {

  private PostgresJob() {}

  static List<Result> run(JobRunner lab) throws Exception {
    Optional<PostgresContender> server = lab.postgres();
    if (server.isEmpty()) {
      return List.of();
    }
    DayFile file = lab.day(0, lab.rows());
    SqlLoader filler = lab.own(new SqlLoader(server.get()));
    filler.prepare(file);
    ExpectedAnswers.load(filler, file);
    filler.disconnect();
    server.get().settle();
    List<LoadlineNode> nodes = lab.builds(lab.dataset().reading(server.get()));
    JdbcContender reader = lab.enter(new JdbcContender("Reading through JDBC", server.get().url()));
    List<Contender> contenders = new ArrayList<>(nodes);
    if (!lab.options().noPeers) {
      contenders.add(reader);
    }
    Result result = new Result("Load " + Titles.rows(file.rows()) + " from PostgreSQL", "ms");
    lab.rounds()
        .run(
            round -> {
              for (Contender contender : round.turns(contenders)) {
                Rounds.Work work =
                    () -> ExpectedAnswers.requireCount(reader, file.rows(), reader.read(file));
                if (contender instanceof LoadlineNode node) {
                  node.prepare(file);
                  work = () -> ExpectedAnswers.load(node, file);
                }
                round.add(result, contender.name(), millis(work));
              }
            });
    for (LoadlineNode node : nodes) {
      ExpectedAnswers.requireDay(node, file);
    }
    result.speed(LOADLINE, reader.name()).must(atLeast(0.8));
    lab.compareWithBaseline(result);
    return List.of(result);
  }
}
