package dev.loadline.processor.internal.command.json;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutcomesTest {

  private static final int LIMIT = 256 * 1024;
  private static final LoadError BROKEN = LoadError.of(ErrorCode.TRIGGER_FAILED, "It broke.");

  private final TestOutcome outcome = new TestOutcome();

  @Test
  void aSmallOutcomeIsPublishedWhole() {
    outcome.errors = nCopies(100, BROKEN);

    assertThat(Outcomes.capped(outcome.build())).isEqualTo(outcome.build());
  }

  @Test
  void longListsAreCutAndCounted() {
    outcome.sources = nCopies(130, TestOutcome.source("a.csv", List.of()));
    outcome.errors = nCopies(101, BROKEN);

    Outcome capped = Outcomes.capped(outcome.build());

    assertThat(capped.sources()).hasSize(100);
    assertThat(capped.errors()).hasSize(100);
    assertThat(capped.omitted()).isEqualTo(new Outcome.Omitted(30, 1));
    assertThat(Outcomes.capped(capped)).isEqualTo(capped);
  }

  @Test
  void noTextMakesAnOutcomeTooLargeOrCostsItTheCause() {
    String huge = "\u0001😀".repeat(5000);
    outcome.sources = nCopies(3, TestOutcome.source(huge, nCopies(30, huge)));
    outcome.errors = nCopies(50, new LoadError(ErrorCode.BAD_VALUE, huge, huge, 7L, huge, huge));
    outcome.command =
        new Outcome.Request(
            OperationType.LOAD, nCopies(9, huge), Scope.EMPTY, false, null, null, null, null);

    Outcome capped = Outcomes.capped(outcome.build());

    assertThat(OutcomeJson.write(capped)).hasSizeLessThan(LIMIT);
    assertThat(capped.errors().getFirst().message()).startsWith("\u0001😀").endsWith("😀...");
    assertThat(capped.errors().size() + capped.omitted().errors()).isEqualTo(50);
    assertThat(capped.tables()).isEqualTo(outcome.tables);
    assertThat(capped.command()).isNull();
  }

  @Test
  void stepsGoLastOfAll() {
    outcome.steps = nCopies(10_000, new Outcome.Step("topic", "t".repeat(300), 1));

    Outcome capped = Outcomes.capped(outcome.build());

    assertThat(OutcomeJson.write(capped)).hasSizeLessThan(LIMIT);
    assertThat(capped.steps()).isNotEmpty();
    assertThat(capped.omitted()).isNotNull();
  }

  @Test
  void partsAddUpInWhateverOrderTheyCame() {
    outcome.segment = 1;
    outcome.token = "0:42,1:3";
    outcome.duplicate = true;
    outcome.diff = Map.of("Trades", new Outcome.TableDiff(1, 2, 3, 4));
    outcome.omitted = new Outcome.Omitted(1, 2);
    Outcome first = outcome.build();
    outcome.segment = 3;
    outcome.token = "0:50";
    outcome.duplicate = false;
    outcome.status = Outcome.Status.OK_WITH_REJECTS;
    Outcome second = outcome.build();

    outcome.segment = 1;
    outcome.token = "0:50,1:3";
    outcome.tables = Map.of("Trades", new Outcome.TableCounts(20, 18));
    outcome.diff = Map.of("Trades", new Outcome.TableDiff(2, 4, 6, 8));
    outcome.steps = List.of(new Outcome.Step("topic", "trades", 24));
    outcome.omitted = new Outcome.Omitted(1, 4);
    assertThat(Outcomes.merge(List.of(second, first))).isEqualTo(outcome.build());
    assertThat(Outcomes.merge(List.of(first, second))).isEqualTo(outcome.build());
  }

  @Test
  void aCommandThatWasSentAgainStandsWhereItsFirstPartWasCommitted() {
    outcome.position = "0:57";
    Outcome second = outcome.build();
    outcome.segment = 1;
    outcome.position = "0:9";

    assertThat(Outcomes.merge(List.of(second, outcome.build())).position()).isEqualTo("0:9");
  }

  @Test
  void anErrorOfEverySegmentIsGivenOnce() {
    assertThat(Outcomes.merge(List.of(failed(0), failed(1))).errors()).containsExactly(BROKEN);
  }

  @Test
  void aCommandThatFailedInPartSaysWhereItWasCommitted() {
    Outcome merged = Outcomes.merge(List.of(outcome.build(), failed(1), failed(2)));

    assertThat(merged.status()).isEqualTo(Outcome.Status.FAILED);
    assertThat(merged.errors())
        .containsExactly(
            BROKEN,
            BROKEN.withMessage(
                "The command was committed in segment 0, but not in segments 1, 2, to which the errors above apply."
                    + " Fix the cause and send it again under the same id, which repeats nothing that was committed."));
  }

  @Test
  void aDryRunThatFailedInPartClaimsNoCommit() {
    outcome.diff = Map.of();

    assertThat(Outcomes.merge(List.of(outcome.build(), failed(1))).errors())
        .containsExactly(BROKEN);
  }

  private static Outcome failed(int segment) {
    TestOutcome part = new TestOutcome();
    part.segment = segment;
    part.status = Outcome.Status.FAILED;
    part.errors = List.of(BROKEN);
    return part.build();
  }
}
