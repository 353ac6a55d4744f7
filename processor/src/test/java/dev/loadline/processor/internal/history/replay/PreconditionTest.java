package dev.loadline.processor.internal.history.replay;

import static dev.loadline.processor.fixture.BookDesks.book;
import static dev.loadline.processor.fixture.BookDesks.desks;
import static dev.loadline.processor.fixture.BookDesks.loadBooks;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.fixture.OnSteppedNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreconditionTest extends OnSteppedNode {
  private static Command.Builder restate() {
    return Command.replace("trades").scope("Day", MON).rows(trade(MON, "a", "EQ", 5));
  }

  private String review(int segments, Command.Builder command) {
    node.start(desks(segments));
    run(load(trade(MON, "a"), trade(TUE, "a")));
    return run(command.dryRun(true)).token();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void changesOutsideTheScopeAreNoConflict(int segments) {
    String token = review(segments, restate());
    run(load(trade(TUE, "b")).scope("Day", TUE));
    run(load(trade(MON, "c")).scope("Day", MON).dryRun(true));

    assertThat(run(restate().ifUnchangedSince(token)).errors()).isEmpty();
    assertThat(node.rows("Trades")).contains(trade(MON, "a", "EQ", 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aChangeInTheScopeIsAConflict(int segments) {
    String token = review(segments, restate());
    run(load(trade(MON, "b")));

    assertThat(run(restate().ifUnchangedSince(token)).errors())
        .extracting(LoadError::code, LoadError::message)
        .containsExactly(
            tuple(
                ErrorCode.CONFLICT,
                "Rows of Trades in this command's scope have changed since "
                    + token
                    + ". Nothing was changed. Look again with a dry run, and give its token."));
    assertThat(node.rows("Trades")).contains(trade(MON, "a"), trade(MON, "b"));
  }

  @Test
  void aSignOffConflictsWithAChangeToDerivedRows() {
    String token = review(4, Command.seal().scope("Day", MON));
    run(loadBooks(book("EQ", "A")));

    assertThat(
            run(Command.seal().scope("Day", MON).ifUnchangedSince(token))
                .errors()
                .getFirst()
                .message())
        .startsWith("Rows of DeskTotals in");
  }

  @Test
  void aConflictInOneSegmentHoldsBackTheOthers() {
    String token = review(4, Command.unload("trades").all(true));
    run(load(trade(TUE, "b")).scope("Day", TUE));

    assertThat(
            run(Command.unload("trades").all(true).ifUnchangedSince(token))
                .errors()
                .getFirst()
                .code())
        .isEqualTo(ErrorCode.CONFLICT);
    assertThat(node.rows("Trades")).hasSize(3);
  }

  @Test
  void aTokenThatCannotBeCheckedIsRefused() {
    review(1, restate());

    assertThat(run(restate().ifUnchangedSince("0:99")).errors().getFirst().code())
        .isEqualTo(ErrorCode.BAD_POINT);
    assertThat(run(restate().ifUnchangedSince("yesterday")).errors().getFirst().message())
        .contains("an outcome's token");
  }

  private Outcome run(Command.Builder command) {
    Outcome outcome = node.run(command);
    node.retry();
    return outcome;
  }
}
