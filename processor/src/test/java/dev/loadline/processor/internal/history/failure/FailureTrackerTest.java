package dev.loadline.processor.internal.history.failure;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.tradesTable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.Trading;
import dev.loadline.processor.internal.history.HistoryExcerpt;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Row;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FailureTrackerTest extends OnSteppedNode {
  private final Set<String> broken = new HashSet<>();
  private FailureTracker tracker;

  @BeforeEach
  void start() {
    node.start(
        tables(tradesTable())
            .segments(2)
            .addTopic(source("trades", "Trades", Row.of("Id", "t", "Book", "EQ", "Pv", 1.0)))
            .addTopic(source("totals", "Totals", Row.of("Book", "EQ", "Pv", 1.0)))
            .addTopic(inline("days", "Days"))
            .addAlias("eod", "trades", "totals"));
    tracker = new FailureTracker(node.definition());
  }

  @Test
  void aFailureStaysUntilItsScopeHasBeenLoaded() {
    node.run(replace("trades", MON).id("first"));
    fail("trades", replace("trades", MON).id("bad"));
    node.run(replace("trades", TUE));
    node.run(replace("totals", MON));
    node.run(replace("trades", MON).dryRun(true));
    node.run(replace("trades", MON).scope("Book", "EQ"));
    assertThat(node.run(replace("trades", MON).id("first")).duplicate()).isTrue();
    assertThat(open()).containsExactly("bad");

    node.run(replace("trades", MON));
    assertThat(open()).isEmpty();
  }

  @Test
  void eachTopicOfAnAliasHasToBeLoaded() {
    fail("totals", replace("eod", MON).id("bad"));
    node.run(replace("trades", MON));
    assertThat(open()).containsExactly("bad");

    node.run(replace("totals", MON));
    assertThat(open()).isEmpty();
  }

  @Test
  void ofRepeatedFailuresTheNewestIsListed() {
    fail("trades", replace("trades", MON).id("one"));
    fail("trades", replace("trades", TUE).id("other"));
    fail("trades", replace("trades", MON).id("two"));
    fail("trades", replace("trades", MON).id("dry").dryRun(true));

    assertThat(open()).containsExactly("two", "other");
  }

  @Test
  void onlyTheSameCommandMendsOneThatCarriedItsRows() {
    Row wrong = Row.of("Day", "Monday");
    node.run(Command.load("days").scope("Day", MON).rows(wrong).id("named"));
    Outcome unnamed = node.run(Command.load("days").scope("Day", MON).rows(wrong));
    Command.Builder right = Command.load("days").scope("Day", MON).rows(Row.of("Day", MON));
    node.run(right);
    assertThat(open()).containsExactly(unnamed.id(), "named");

    node.run(right.id("named"));
    node.run(right.id("retry-of-" + unnamed.position() + "0"));
    assertThat(open()).containsExactly(unnamed.id());
    node.run(right.id("retry-of-" + unnamed.position() + "-2"));
    assertThat(open()).isEmpty();
  }

  @Test
  void aLongHistoryIsReadInPiecesAndAReportSaysSo() {
    fail("trades", replace("trades", MON).id("mended"));
    fail("trades", replace("trades", TUE).id("open"));
    sendMany(2 * HistoryExcerpt.SIZE + 50);
    node.run(replace("trades", MON));

    assertThat(report(HistoryExcerpt.SIZE).isComplete()).isFalse();
    assertThat(open()).containsExactly("open");
  }

  @Test
  void aReportSaysHowFarBackItKnows() {
    tracker = new FailureTracker(node.definition(), 20);
    fail("trades", replace("trades", MON).id("too far back"));
    node.time = node.time.plusSeconds(60);
    sendMany(30);
    Outcome last = fail("trades", replace("trades", TUE).id("recent"));

    assertThat(open()).containsExactly("recent");
    assertThat(report(1).since()).isBetween(node.time, last.time());

    node.time = node.time.plus(FailureTracker.OLDEST).plusSeconds(1);
    assertThat(open()).isEmpty();
  }

  private void sendMany(int commands) {
    for (int i = 0; i < commands; i++) {
      node.send(Command.load("days").scope("Day", MON).rows(Row.of("Day", MON)));
    }
    node.settle();
  }

  private Topic source(String name, String table, Row row) {
    Source rows = Trading.fixed(name, row).into(table).build().source();
    return Topic.named(
            name,
            fetch -> {
              if (broken.contains(name)) {
                throw new IllegalStateException("The source is down.");
              }
              rows.fetch(fetch);
            })
        .into(table)
        .build();
  }

  private Outcome fail(String topic, Command.Builder command) {
    broken.add(topic);
    Outcome outcome = node.run(command);
    broken.clear();
    assertThat(outcome.failed()).isTrue();
    return outcome;
  }

  private static Command.Builder replace(String topic, LocalDate day) {
    return Command.replace(topic).scope("Day", day);
  }

  private List<String> open() {
    FailureTracker.Report report = report(Integer.MAX_VALUE);
    assertThat(report.isComplete()).isTrue();
    return report.failures().stream().map(Outcome::id).toList();
  }

  private FailureTracker.Report report(int most) {
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      return tracker.catchUp(reading.excerpts(), node.time, most);
    }
  }
}
