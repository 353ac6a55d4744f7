package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;

import dev.loadline.bench.contender.Contender;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PeerBroker;
import dev.loadline.bench.contender.Programs;
import dev.loadline.bench.contender.RowProducer;
import dev.loadline.bench.contender.StreamsApplication;
import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.report.Result;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.OperationType;
import java.util.List;

/**
 * Works off a backlog of rows on a plain Kafka topic, with totals by book. Each round brings a new
 * day.
 */
final class KafkaRowsJob {

  private static final String TOPIC = "live";

  private KafkaRowsJob() {}

  static List<Result> run(JobRunner lab) throws Exception {
    int rows = lab.share(2);
    LoadlineNode node =
        lab.node(
            JobRunner.LOADLINE,
            lab.dataset()
                .with(
                    List.of(),
                    List.of("%s: {kafka: {topic: %1$s}, table: Trades}".formatted(TOPIC))));
    StreamsApplication streams =
        lab.enter(
            new StreamsApplication(
                lab.shape(),
                CommandMix.BARE_ROWS,
                lab.own(new PeerBroker(lab.newFolder())),
                lab.newFolder()));
    Result result =
        new Result(
            Titles.rows(rows) + " from a Kafka topic, with totals by book", "microseconds a row");
    lab.rounds()
        .run(
            round -> {
              int number = round.number() + lab.options().warmUps;
              DayFile day = lab.day(number, rows);
              steer(node, OperationType.PAUSE);
              RowProducer.send(node.clientProperties(), TOPIC, day.edition());
              streams.queue(day.edition());
              for (Contender contender : round.turns(List.<Contender>of(node, streams))) {
                Rounds.Work work =
                    contender instanceof LoadlineNode
                        ? () -> {
                          steer(node, OperationType.RESUME);
                          Programs.await(() -> node.count() >= (number + 1L) * rows);
                        }
                        : streams::drain;
                round.add(result, contender.name(), 1e3 * millis(work) / rows);
              }
              if (round.number() == 0) {
                ExpectedAnswers.requireDay(node, day);
                ExpectedAnswers.require(
                    streams.name(),
                    day.expected(),
                    Holdings.read(day.tables(), table -> streams.digest(table, day.day())));
              }
            });
    result.speed(JobRunner.LOADLINE, StreamsApplication.NAME).must(atLeast(3));
    return List.of(result);
  }

  private static void steer(LoadlineNode node, OperationType operation) throws Exception {
    node.run(List.of(Command.of(operation, List.of()).watch(TOPIC).build()));
  }
}
