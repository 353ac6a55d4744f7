package dev.loadline.processor.internal.seal;

import static dev.loadline.processor.fixture.BookDesks.book;
import static dev.loadline.processor.fixture.BookDesks.deskTotal;
import static dev.loadline.processor.fixture.BookDesks.desks;
import static dev.loadline.processor.fixture.BookDesks.loadBooks;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.day;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.tradesTable;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.fixture.OnSnapshottedNode;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SealTest extends OnSnapshottedNode {
  private void signOffMonday(int segments) {
    start(desks(segments));
    succeed(loadBooks(book("EQ", "A")));
    succeed(load(trade(MON, "a"), trade(TUE, "a")));
    succeed(Command.seal().scope("Day", MON).actor("ana").reason("month-end"));
  }

  @Test
  void aCommandThatWouldChangeSealedRowsFailsAndSaysWhoSealedThem() {
    signOffMonday(1);
    node.restart();

    for (Command.Builder command :
        List.of(
            load(trade(MON, "a", "EQ", 2)),
            load(trade(MON, "b"), trade(TUE, "b")),
            Command.replace("trades").scope("Day", MON).rows(trade(MON, "b")),
            Command.unload("trades").scope("Book", "EQ"),
            Command.restoreTo("0:1").all(true))) {
      assertThat(node.run(command).errors())
          .extracting(LoadError::code, LoadError::message)
          .containsExactly(
              tuple(
                  ErrorCode.SEALED,
                  "Day=2026-01-05 was sealed at 2026-01-01T00:02:00Z by ana (month-end), and this command would change its rows of Trades. Nothing was changed. To allow that, first run: loadline unseal --scope Day=2026-01-05"));
    }
    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a"), trade(TUE, "a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"date|timestamp|2026-01-05", "int|long|5", "long|decimal(22,2)|5"})
  void aSealHoldsWhenItsColumnWidens(String narrow, String wide, String value) {
    Function<String, Dataset> dataset =
        type ->
            Dataset.named("risk")
                .addTable(
                    Table.named("T")
                        .column("K", ColumnType.parse(type))
                        .key("K")
                        .partitionBy("K")
                        .build())
                .addTopic(Topic.named("t", Source.inline()).into("T").build())
                .build();
    try (TestLoader loader = TestLoader.of(dataset.apply(narrow))) {
      loader.run(Command.load("t").rows(Row.of("K", value)).build());
      loader.run(Command.seal().scope("K", value).build());

      loader.restart(dataset.apply(wide));

      assertThat(loader.run(Command.unload("t").all(true).build()).errors())
          .extracting(LoadError::code)
          .containsExactly(ErrorCode.SEALED);
    }
  }

  @Test
  void aReloadThatChangesNoSealedRowPasses() {
    signOffMonday(1);

    succeed(Command.replace("trades").all(true).rows(trade(MON, "a"), trade(TUE, "b")));

    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a"), trade(TUE, "b"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void derivedRowsStayAsSignedOffUntilTheyAreUnsealed(int segments) {
    signOffMonday(segments);

    succeed(loadBooks(book("EQ", "B")));
    succeed(Command.replayFrom("start"));

    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "A", 1), deskTotal(TUE, "B", 1));
    IntStream.range(0, segments)
        .forEach(segment -> assertThat(verify(segment).findings()).isEmpty());

    succeed(Command.unseal().scope("Day", MON));

    assertThat(node.rows("DeskTotals"))
        .containsExactly(deskTotal(MON, "B", 1), deskTotal(TUE, "B", 1));
    succeed(load(trade(MON, "b")));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aRangeSealsItsDatesThatHoldRows(int segments) {
    signOffMonday(segments);
    Scope untilWednesday = Scope.EMPTY.with("Day", new Scope.Range(null, null, null, WED));

    succeed(Command.seal().scope(untilWednesday));
    assertThat(seals()).containsExactly("Day=2026-01-05 by ana", "Day=2026-01-06 by null");

    succeed(Command.unseal().scope(untilWednesday));
    assertThat(seals()).isEmpty();
  }

  @Test
  void aSealIsOfWholePartitions() {
    signOffMonday(1);

    assertThat(
            node.run(Command.seal().scope("Day", TUE).scope("Book", "EQ"))
                .errors()
                .getFirst()
                .message())
        .isEqualTo(
            "A seal is of whole partitions, so its scope has one key, Day, but this one has Day, Book. Nothing was changed.");
    assertThat(node.run(Command.unseal()).errors().getFirst().code()).isEqualTo(ErrorCode.TOO_WIDE);
    succeed(Command.unseal().scope("Day", MON).dryRun(true));
    assertThat(seals()).containsExactly("Day=2026-01-05 by ana");
  }

  @Test
  void aSealFollowsItsColumnToANewName() {
    start(
        Dataset.named("risk").addTable(tradesTable().build()).addTopic(inline("trades", "Trades")));
    succeed(load(trade(MON, "a")));
    succeed(Command.seal().scope("Day", MON));
    node.kill();

    start(
        Dataset.named("risk")
            .addTable(
                Table.named("Trades")
                    .column("AsOf", ColumnType.DATE)
                    .column("Id", ColumnType.STRING)
                    .column("Book", ColumnType.STRING)
                    .column("Pv", ColumnType.DOUBLE)
                    .key("AsOf", "Id")
                    .partitionBy("AsOf")
                    .build())
            .addTopic(inline("trades", "Trades"))
            .renamed("Trades.Day", "AsOf"));

    assertThat(node.run(Command.unload("trades").all(true)).errors().getFirst().message())
        .startsWith("AsOf=2026-01-05 was sealed");
  }

  @Test
  void aBackfillFillsSealedDatesToo() {
    start(tables(tradesTable()).addTopic(inline("trades", "Trades")));
    succeed(load(trade(MON, "a")));
    succeed(Command.seal().scope("Day", MON));
    node.kill();

    start(trading());

    assertThat(node.rows("Days")).containsExactly(day(MON));
  }

  private void succeed(Command.Builder command) {
    assertThat(node.run(command).errors()).isEmpty();
    node.retry();
  }

  private List<String> seals() {
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      return reading.seals().stream()
          .map(seal -> seal.name() + " by " + seal.origin().actor())
          .toList();
    }
  }
}
