package dev.loadline.processor.internal.segment;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.fixture.OnTestLoader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IdsTest extends OnTestLoader {

  @BeforeEach
  void start() {
    start(trading());
  }

  @Test
  void aResentCommandGetsItsOutcomeAgainAndChangesNothing() {
    Outcome first = run(eod(1));
    load(trade(MON, "a", "EQ", 2));
    loader.setTime(loader.time().plusSeconds(60)).restart();

    Outcome again = run(eod(1));

    assertThat(List.of(first.duplicate(), again.duplicate())).containsExactly(false, true);
    assertThat(again)
        .usingRecursiveComparison()
        .ignoringFields("duplicate", "token", "position")
        .isEqualTo(first);
    assertThat(again.position()).isEqualTo("0:2");
    assertThat(rows("Trades")).containsExactly(trade(MON, "a", "EQ", 2));
  }

  @Test
  void aResendByAnotherActorOrForAnotherReasonIsADuplicate() {
    run(eod(1).actor("ana").reason("first try"));

    Outcome again = run(eod(1).actor("scheduler"));

    assertThat(again.duplicate()).isTrue();
    assertThat(again.command().actor()).isEqualTo("ana");
    failure(ErrorCode.ID_REUSED, eod(2).actor("ana").reason("first try"));
  }

  @Test
  void anotherBodyIsRefusedAndTheStoredOutcomeStays() {
    run(eod(1));

    assertThat(failure(ErrorCode.ID_REUSED, eod(2)))
        .isEqualTo(
            "The id \"eod\" was used at 2026-01-01T00:00:00Z by a different command. Nothing was changed. Give this one an id of its own.");
    failure(ErrorCode.BAD_COMMAND, "{\"id\": \"eod\"}");
    assertThat(run(eod(1)).duplicate()).isTrue();
  }

  @Test
  void failuresAndDryRunsDoNotUseUpAnId() {
    failure(ErrorCode.OUT_OF_SCOPE, eod(1).scope("Day", TUE));
    run(eod(1).dryRun(true));
    assertThat(run(eod(1).dryRun(true)).duplicate()).isFalse();

    assertThat(run(eod(2)).duplicate()).isFalse();
    assertThat(rows("Trades")).containsExactly(trade(MON, "a", "EQ", 2));
  }

  @Test
  void anIdIsRememberedForThirtyDays() {
    run(eod(1));

    loader.setTime(loader.time().plus(Duration.ofDays(30)));
    assertThat(run(eod(1)).duplicate()).isTrue();

    loader.setTime(loader.time().plusSeconds(1));
    assertThat(run(eod(2)).duplicate()).isFalse();
    assertThat(run(eod(2)).duplicate()).isTrue();
  }

  @Test
  void aDatasetSaysHowLongItRemembers() {
    loader.restart(trading().rememberIdsFor(Duration.ofHours(1)).build());
    run(eod(1));

    loader.setTime(loader.time().plus(Duration.ofMinutes(61)));

    assertThat(run(eod(1)).duplicate()).isFalse();
  }

  private static Command.Builder eod(double pv) {
    return Command.load("trades").id("eod").rows(trade(MON, "a", "EQ", pv));
  }
}
