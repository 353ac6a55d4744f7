package dev.loadline.processor.internal.ingest;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.fixed;
import static dev.loadline.processor.fixture.Trading.price;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.fixture.OnTestLoader;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

class BadRowsTest extends OnTestLoader {

  private static final Row BAD = trade(MON, "bad").with("Pv", "12,5O");

  @Test
  void aColumnThatTheSourceLacksIsFilledFromTheScope() {
    start(trading());

    run(
        Command.load("trades")
            .scope("Day", MON)
            .scope("Book", "FX")
            .rows(Row.of("Id", "a", "Pv", 1)));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a", "FX", 1));
  }

  @Test
  void aRowThatContradictsTheScopeFailsWhateverMaxRejectsSays() {
    start(trading());
    Command.Builder load =
        Command.load("trades").maxRejects(10).rows(trade(MON, "a"), trade(TUE, "b"));

    assertThat(failure(ErrorCode.OUT_OF_SCOPE, load.scope("Day", MON)))
        .startsWith("Topic trades, row 2: Day is \"2026-01-06\", but the scope says Day")
        .endsWith("Nothing was loaded. Fix the row, or change the scope.");
    failure(
        ErrorCode.OUT_OF_SCOPE,
        load.scope(Scope.EMPTY.with("Day", new Scope.Range(null, null, TUE, null))));
  }

  @Test
  void aBadRowFailsTheOperation() {
    start(trading());

    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("trades").rows(trade(MON, "a"), BAD)))
        .isEqualTo(
            "Topic trades, row 2: Pv \"12,5O\" is not a double. Nothing was loaded. Fix the row, or allow it with --max-rejects 1.");
    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("trades").rows(trade(MON, null))))
        .contains("Id is empty, but is part of the key.");
  }

  @Test
  void allowedBadRowsAreKeptWithTheOutcome() {
    start(trading());

    Outcome outcome = run(Command.load("trades").maxRejects(1).rows(trade(MON, "a"), BAD));

    assertThat(outcome.status()).isEqualTo(Outcome.Status.OK_WITH_REJECTS);
    assertThat(outcome.errors())
        .containsExactly(
            new LoadError(
                ErrorCode.BAD_VALUE,
                "Topic trades, row 2: Pv \"12,5O\" is not a double.",
                null,
                2L,
                "Pv",
                "12,5O",
                "{\"Day\":\"2026-01-05\",\"Id\":\"bad\",\"Book\":\"EQ\",\"Pv\":\"12,5O\"}"));
    assertThat(rows("Trades")).containsExactly(trade(MON, "a"));
  }

  @Test
  void oneBadRowTooManyFailsAndTheCommandsLimitOverridesTheTopics() {
    start(tables().addTopic(fixed("trades", BAD, BAD).into("Trades").maxRejects(2).build()));

    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("trades").maxRejects(1)))
        .endsWith(
            "It is the first of 2 bad rows, past the 1 allowed. Fix them, or allow them with --max-rejects 2.");
    assertThat(run(Command.load("trades")).errors()).hasSize(2);
  }

  @Test
  void everyRecordIsLoadedRejectedFilteredOrSuperseded() {
    Channel equities =
        Channel.into("Trades")
            .where((record, context) -> record.getString("Book").equals("EQ"))
            .build();
    start(
        tables()
            .addTopic(
                Topic.named("trades", Source.inline())
                    .channel(equities)
                    .keepLastDuplicate()
                    .maxRejects(2)
                    .build()));
    Row foreign = trade(MON, "f", "FX", 1);
    Row early = trade(MON, "a", "EQ", 0);

    Outcome outcome =
        load(early, BAD, foreign, early, foreign, early, BAD, foreign, early, trade(MON, "a"));

    assertThat(counts(outcome)).containsExactly(10L, 1L, 2L, 3L, 4L);
    assertThat(rows("Trades")).containsExactly(trade(MON, "a"));
  }

  @Test
  void aRepeatedKeyIsABadRow() {
    start(trading());
    Command.Builder load =
        Command.load("trades").rows(trade(MON, "a"), trade(MON, "b"), trade(MON, "a", "FX", 2));

    assertThat(failure(ErrorCode.DUPLICATE_KEY, load))
        .startsWith(
            "Topic trades, row 3: The key \"2026-01-05, a\" of Trades was already given at Topic trades, row 1 (to keep the last, set duplicates: last; to keep both, key a file's rows by fileColumn and rowColumn).");
    assertThat(counts(run(load.maxRejects(1)))).containsExactly(3L, 2L, 1L, 0L, 0L);
    assertThat(rows("Trades")).containsExactly(trade(MON, "a"), trade(MON, "b"));
  }

  @Test
  void aRejectedRecordReachesNoneOfItsTables() {
    Channel quotes =
        Channel.into("Prices").rename("Book", "Symbol").rename("Quote", "Price").build();
    start(
        tables()
            .addTopic(
                Topic.named("trades", Source.inline())
                    .into("Trades")
                    .channel(quotes)
                    .maxRejects(2)
                    .build()));

    Outcome outcome =
        load(
            trade(MON, "a").with("Quote", 1),
            trade(MON, "same book").with("Quote", 2),
            trade(MON, "bad quote", "FX", 1).with("Quote", "x"));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a"));
    assertThat(rows("Prices")).containsExactly(price("EQ", 1));
    assertThat(counts(outcome)).containsExactly(3L, 1L, 2L, 0L, 0L);
  }

  @Test
  void aSourceCannotSwallowTheFailureOfItsRows() {
    start(trading());
    loader.supply(
        "trades",
        fetch ->
            assertThatThrownBy(() -> InlineRows.deliver(List.of(BAD), fetch))
                .isInstanceOf(LoadException.class));

    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("trades"))).contains("12,5O");
  }

  @Test
  void betweenTopicsTheLaterInThePlanWinsAndThenTheLaterDeclared() {
    DatasetBuilder dataset =
        tables()
            .addTopic(fixed("zulu", price("ACME", 1)).into("Prices").build())
            .addTopic(fixed("alpha", price("ACME", 2)).into("Prices").build());
    start(dataset);
    run(Command.load("alpha", "zulu"));
    assertThat(rows("Prices")).containsExactly(price("ACME", 2));

    loader.restart(dataset.orderTopicAfterTopic("zulu", "alpha").build());
    run(Command.load("zulu", "alpha"));
    assertThat(rows("Prices")).containsExactly(price("ACME", 1));
  }
}
