package dev.loadline.processor.internal.ingest;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.fixed;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.price;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.fixture.OnTestLoader;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChannelsTest extends OnTestLoader {

  @Test
  void aTopicFeedsSeveralTablesAndTopicsShareAChannel() {
    Channel quotes = Channel.into("Prices").rename("Id", "Symbol").rename("Pv", "Price").build();
    start(
        tables()
            .addTopic(fixed("trades", trade(MON, "a")).into("Trades").channel(quotes).build())
            .addTopic(fixed("others", trade(MON, "b")).channel(quotes).build()));

    Outcome outcome = run(Command.load("trades", "others"));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a"));
    assertThat(rows("Prices")).containsExactly(price("a", 1), price("b", 1));
    assertThat(outcome.sources())
        .extracting(Outcome.SourceCounts::extraColumns)
        .containsExactly(List.of(), List.of("Day", "Book"));
  }

  @Test
  void aFilterTakesOnlyTheRecordsThatPass() {
    startWith(Channel.into("Trades").where((record, context) -> record.getDouble("Pv") > 0));

    Outcome outcome =
        load(trade(MON, "a"), trade(MON, "b", "EQ", -1).with("Day", "never asked for"));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a"));
    assertThat(counts(outcome)).containsExactly(2L, 1L, 0L, 1L, 0L);
  }

  @Test
  void calculatorsSeeTheRecordAndTheScope() {
    startWith(
        Channel.into("Trades")
            .calculate("Pv", (record, context) -> record.getDouble("Pv") * record.getInt("lots"))
            .calculate(
                "Book",
                (record, context) ->
                    context.operation().scope().value("Day").orElseThrow()
                        + "/"
                        + record.getDate("Day").getDayOfMonth()));

    run(Command.load("trades").scope("Day", MON).rows(Row.of("Id", "a", "Pv", 2, "Lots", 3)));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a", "2026-01-05/5", 6));
  }

  @Test
  void chosenRecordsDeleteByKeyWhateverTheirOtherCellsHold() {
    startWith(
        Channel.into("Trades")
            .deleteWhere((record, context) -> "CANCEL".equals(record.get("Book"))));
    load(trade(MON, "a"), trade(MON, "b"));

    Outcome outcome =
        load(
            trade(MON, "a", "CANCEL", 0).with("Pv", "n/a"),
            trade(MON, "never there", "CANCEL", 0),
            trade(MON, "c"));

    assertThat(rows("Trades")).containsExactly(trade(MON, "b"), trade(MON, "c"));
    assertThat(outcome.tables()).containsEntry("Trades", new Outcome.TableCounts(1, 1, 1));
    assertThat(counts(outcome)).containsExactly(3L, 3L, 0L, 0L, 0L);
  }

  @Test
  void aPublisherMakesAnyNumberOfRowsOfARecord() {
    startWith(
        Channel.into("Trades")
            .publishWith(
                (record, context) ->
                    IntStream.range(0, record.getInt("Legs"))
                        .mapToObj(
                            leg ->
                                Row.of("Id", record.getString("Id") + leg, "Book", "EQ", "Pv", 1))
                        .toList()));

    Outcome outcome =
        run(
            Command.load("trades")
                .scope("Day", MON)
                .rows(Row.of("Id", "a", "Legs", 2), Row.of("Id", "b", "Legs", 0)));

    assertThat(rows("Trades")).containsExactly(trade(MON, "a0"), trade(MON, "a1"));
    assertThat(counts(outcome)).containsExactly(2L, 1L, 0L, 1L, 0L);
  }

  @Test
  void codeThatThrowsFailsTheOperationAtItsRecordWhateverMaxRejectsSays() {
    startWith(Channel.into("Trades").calculate("Book", (record, context) -> record.get("Desk")));

    assertThat(
            failure(
                ErrorCode.CHANNEL_FAILED,
                Command.load("trades").maxRejects(5).rows(trade(MON, "a"))))
        .startsWith(
            "Topic trades, row 1: The channel into Trades failed: java.lang.IllegalArgumentException: The source has no column \"Desk\".");
  }

  @Test
  void aCalculatedValueOfTheWrongTypeIsABadRow() {
    startWith(Channel.into("Trades").calculate("Pv", (record, context) -> "much"));

    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("trades").rows(trade(MON, "a"))))
        .startsWith("Topic trades, row 1: Pv \"much\" is not a double.");
  }

  @Test
  void unloadAllEmptiesTheTableWhateverTheScope() {
    assertThat(leftAfterUnloadingMonday(Unload.Rows.ALL)).isEmpty();
  }

  @Test
  void unloadNoneKeepsEveryRow() {
    assertThat(leftAfterUnloadingMonday(Unload.Rows.NONE)).hasSize(3);
  }

  @Test
  void aScopeKeyThatAnUnloadConditionReadsIsLeftToIt() {
    Unload later =
        Unload.where(
            context -> Condition.greaterThan("Day", context.scope().value("Day").orElseThrow()));

    assertThat(leftAfterUnloadingMonday(later)).containsExactly(trade(MON, "a"));
  }

  @Test
  void anUnloadConditionNarrowsTheScope() {
    Unload equities = Unload.where(context -> Condition.equal("Book", "EQ"));

    assertThat(leftAfterUnloadingMonday(equities))
        .containsExactly(trade(TUE, "b"), trade(WED, "c"));
  }

  @Test
  void anUnloadConditionThatThrowsOnAnIncomingRowFailsItsCommand() {
    Condition large = Condition.matching("large", row -> 10 / (int) row.getDouble("Pv") < 1);
    startWith(Channel.into("Trades").unload(Unload.where(context -> large)));
    load(trade(MON, "a"));

    Command.Builder replace = Command.replace("trades").rows(trade(MON, "a", "EQ", 0));
    assertThat(failure(ErrorCode.CHANNEL_FAILED, replace))
        .startsWith("An unload condition failed: java.lang.ArithmeticException");
  }

  @Test
  void anUnloadConditionThatIsWrongFailsItsCommand() {
    startWith(Channel.into("Trades").unload(Unload.where(context -> Condition.equal("Bok", "EQ"))));

    assertThat(failure(ErrorCode.CHANNEL_FAILED, Command.unload("trades")))
        .contains(
            "The unload condition of topic trades failed",
            "Table Trades has no column \"Bok\". Did you mean \"Book\"?");
  }

  @Test
  void aMissingColumnFailsUnlessItIsOptional() {
    start(
        tables()
            .addTopic(inline("strict", "Trades"))
            .addTopic(
                Topic.named("lenient", Source.inline())
                    .into("Trades")
                    .optionalColumns("Pv")
                    .build()));
    Row withoutPv = Row.of(" DAY", MON, "id", "a", "Book", "EQ");

    assertThat(failure(ErrorCode.BAD_HEADER, Command.load("strict").rows(withoutPv)))
        .startsWith("Topic strict: It lacks the column Pv of Trades");
    run(Command.load("lenient").rows(withoutPv));
    assertThat(rows("Trades")).containsExactly(trade(MON, "a").with("Pv", null));
  }

  @Test
  void aSecondSpellingOfAnOptionalColumnIsNotLoadedAsNull() {
    start(
        tables()
            .addTopic(
                Topic.named("lenient", Source.inline())
                    .into("Trades")
                    .optionalColumns("Pv")
                    .build()));
    Row loose = Row.of("Day", MON, "Id", "b", "Book", "EQ", "p_v", 2);

    assertThat(failure(ErrorCode.BAD_VALUE, Command.load("lenient").rows(trade(MON, "a"), loose)))
        .contains("Pv is spelt \"p_v\" here, and \"Pv\" in other records.");
  }

  @Test
  void extraColumnsCanBeRefused() {
    start(
        tables()
            .addTopic(
                fixed("trades", trade(MON, "a").with("Desk", 7))
                    .into("Trades")
                    .refuseExtraColumns()
                    .build()));

    assertThat(failure(ErrorCode.BAD_HEADER, Command.load("trades")))
        .isEqualTo(
            "Topic trades: No channel takes its columns Desk. Nothing was loaded. Remove them, or set extraColumns: ignore.");
  }

  private List<Row> leftAfterUnloadingMonday(Unload unload) {
    startWith(Channel.into("Trades").unload(unload));
    load(trade(MON, "a"), trade(TUE, "b"), trade(WED, "c"));
    run(Command.unload("trades").scope("Day", MON));
    return rows("Trades");
  }

  private void startWith(Channel.Builder channel) {
    start(
        tables().addTopic(Topic.named("trades", Source.inline()).channel(channel.build()).build()));
  }
}
