package dev.loadline.bench.job;

import static dev.loadline.bench.job.JobRunner.LOADLINE;
import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atLeast;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.BareKafka;
import dev.loadline.bench.contender.CommandContender;
import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.PeerBroker;
import dev.loadline.bench.contender.StreamsApplication;
import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.Corrections;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Desks;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.bench.report.Result;
import dev.loadline.bench.report.Samples;
import dev.loadline.processor.command.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends small inline commands that rewrite scattered trades of a stored day. */
final class CommandJobs {

  private static final int SINGLE_COMMANDS = 500;
  private static final int FILL_ROWS_A_COMMAND = 500;
  private static final int FILL_ROWS_AT_ONCE = 100 * FILL_ROWS_A_COMMAND;

  private final JobRunner lab;
  private final DayFile file;
  private final CommandMix mix;
  private final Corrections corrections;
  private final List<CommandContender> contenders = new ArrayList<>();

  /** Of the contenders that keep tables, by name. */
  private final Map<String, Holdings.Reader> tables = new LinkedHashMap<>();

  private CommandJobs(JobRunner lab, CommandMix mix) throws Exception {
    this.lab = lab;
    this.mix = mix;
    file = lab.day(0, lab.rows());
    corrections = new Corrections(lab.shape(), file, mix);
    for (LoadlineNode node : lab.builds(mix.join() ? lab.dataset().withDesks() : lab.dataset())) {
      enter(node, table -> node.digest(table, file.day()));
      ExpectedAnswers.load(node, file);
    }
  }

  /** {@code must} is the least speed, over that of Kafka Streams. */
  static List<Result> updates(JobRunner lab, CommandMix mix, double must) throws Exception {
    return new CommandJobs(lab, mix).updates(must);
  }

  static List<Result> latency(JobRunner lab) throws Exception {
    return new CommandJobs(lab, CommandMix.PLAIN).latency();
  }

  private List<Result> updates(double must) throws Exception {
    if (!lab.options().noPeers) {
      enterStreams();
    }
    int count = lab.options().commands(lab.share(10 * mix.rows()));
    Result result = new Result(title(count) + ", all at once", "microseconds a row");
    lab.rounds()
        .run(
            round -> {
              List<Command> commands = corrections.next(count);
              for (CommandContender contender : round.turns(contenders)) {
                double millis = millis(() -> contender.run(commands));
                round.add(result, contender.name(), 1e3 * millis / count / mix.rows());
              }
            });
    checkAnswers();
    result.speed(LOADLINE, StreamsApplication.NAME).must(atLeast(must)).aim(atLeast(3));
    result.speed(LOADLINE, JobRunner.BASELINE).must(atLeast(1));
    return List.of(result);
  }

  private List<Result> latency() throws Exception {
    if (!lab.options().noPeers) {
      contenders.add(lab.enter(new BareKafka(lab.own(new PeerBroker(lab.newFolder())))));
    }
    int count = lab.options().commands(SINGLE_COMMANDS);
    Result p99 = new Result(title(count) + ", one at a time: p99", "ms");
    Result p50 = new Result(title(count) + ", one at a time: p50", "ms");
    lab.rounds()
        .run(
            round -> {
              List<Command> commands = corrections.next(count);
              for (CommandContender contender : round.turns(contenders)) {
                Samples times = oneAtATime(contender, commands);
                round.add(p99, contender.name(), times.percentile(99));
                round.add(p50, contender.name(), times.median());
              }
            });
    checkAnswers();
    p99.cost(LOADLINE, BareKafka.NAME).must(atMost(1.6)).aim(atMost(1.2));
    p50.cost(LOADLINE, BareKafka.NAME).must(atMost(1.6)).aim(atMost(1.2));
    p50.speed(LOADLINE, JobRunner.BASELINE).must(atLeast(1));
    return List.of(p99, p50);
  }

  private static Samples oneAtATime(CommandContender contender, List<Command> commands)
      throws Exception {
    List<Double> times = new ArrayList<>();
    for (Command command : commands) {
      times.add(millis(() -> contender.run(List.of(command))));
    }
    return new Samples(times);
  }

  private void enter(CommandContender contender, Holdings.Reader itsTables) throws Exception {
    contenders.add(contender);
    tables.put(contender.name(), itsTables);
    if (mix.join()) {
      contender.run(List.of(Desks.books()));
    }
  }

  private void enterStreams() throws Exception {
    PeerBroker broker = lab.own(new PeerBroker(lab.newFolder()));
    StreamsApplication streams =
        lab.enter(new StreamsApplication(lab.shape(), mix, broker, lab.newFolder()));
    enter(streams, table -> streams.digest(table, file.day()));
    List<Command> commands = new ArrayList<>();
    for (int from = 0; from < file.rows(); from += FILL_ROWS_A_COMMAND) {
      int to = Math.min(file.rows(), from + FILL_ROWS_A_COMMAND);
      commands.add(corrections.restating(from, to));
      if (to == file.rows() || to % FILL_ROWS_AT_ONCE == 0) {
        streams.run(commands);
        commands.clear();
      }
    }
  }

  private void checkAnswers() throws Exception {
    Holdings expected = corrections.expected();
    List<ShapeTable> kept = new ArrayList<>(file.tables());
    if (mix.join()) {
      kept.add(Desks.TOTALS);
    }
    for (Map.Entry<String, Holdings.Reader> holder : tables.entrySet()) {
      ExpectedAnswers.require(holder.getKey(), expected, Holdings.read(kept, holder.getValue()));
    }
  }

  private String title(int commands) {
    return "%s of %s on scattered keys of %s%s%s"
        .formatted(
            Titles.count(commands, "commands"),
            mix.rows() == 1 ? "1 row" : Titles.rows(mix.rows()),
            Titles.rows(file.rows()),
            mix.ids() ? ", with ids" : "",
            mix.join() ? ", with a join" : "");
  }
}
