package dev.loadline.processor.internal.journal.fold;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.store.Row;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeptOutcomesTest extends OnSteppedNode {

  @BeforeEach
  void start() {
    node.start(trading());
  }

  @Test
  void anOutcomeIsFoundByItsIdOrPositionEvenAfterTheStoreIsLost() {
    Outcome named = node.run(load(trade(MON, "a")).id("eod"));
    Outcome unnamed = node.run(load(trade(MON, "b")));
    node.loseStore();
    node.restart();

    assertThat(kept("eod")).contains(named);
    assertThat(kept("0:1")).contains(unnamed);
    assertThat(kept("other")).isEmpty();
  }

  @Test
  void anIdHasItsNewestFailureUntilItCommitsAndThenKeepsThat() {
    node.run(load(trade(MON, null)).id("eod"));
    Outcome secondFailure = node.run(Command.load("typo").id("eod"));
    assertThat(kept("eod")).contains(secondFailure);

    Outcome committed = node.run(load(trade(MON, "a")).id("eod"));
    node.run(load(trade(MON, "a")).id("eod"));
    node.run(load(trade(MON, "b")).id("eod"));
    assertThat(kept("eod")).contains(committed);
  }

  @Test
  void thePublishedOutcomeIsCappedAndTheKeptOneIsWhole() {
    Row[] bad =
        IntStream.range(0, 250)
            .mapToObj(i -> trade(MON, "t" + i).with("Pv", "x"))
            .toArray(Row[]::new);

    Outcome published = node.run(load(bad).id("eod").maxRejects(250));

    assertThat(published.errors()).hasSize(100);
    assertThat(published.omitted()).isEqualTo(new Outcome.Omitted(0, 150));
    assertThat(kept("eod").orElseThrow().errors()).hasSize(250);
    assertThat(node.run(load(bad).id("eod").maxRejects(250)).omitted())
        .isEqualTo(published.omitted());
  }

  @Test
  void anOutcomeOutlastsItsIdWhichCanBeUsedAgain() {
    node.run(load().id("old"));
    node.run(load().id("reused"));
    node.time = node.time.plus(Duration.ofDays(20));
    node.run(load().id("recent"));
    node.time = node.time.plus(Duration.ofDays(11));

    Outcome reused = node.run(load(trade(MON, "a")).id("reused"));
    node.run(load());

    assertThat(kept("old")).isPresent();
    assertThat(kept("recent")).isPresent();
    assertThat(kept("reused")).contains(reused);
  }

  private Optional<Outcome> kept(String id) {
    return node.keptOutcome(id);
  }
}
