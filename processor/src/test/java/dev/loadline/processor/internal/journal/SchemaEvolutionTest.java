package dev.loadline.processor.internal.journal;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.day;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.trading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.fixture.Trading;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SchemaEvolutionTest extends OnSteppedNode {

  @Test
  void newColumnsAndTablesInAnyOrderKeepTheStoredRows() {
    node.start(trading());
    node.run(load(trade(MON, "a")));
    Table.Builder reordered =
        Table.named("Trades")
            .column("Desk", ColumnType.INT)
            .column("Pv", ColumnType.DOUBLE)
            .column("Id", ColumnType.STRING)
            .column("Book", ColumnType.STRING)
            .column("Day", ColumnType.DATE)
            .key("Day", "Id")
            .partitionBy("Day");

    node.start(
        trading(reordered)
            .addTable(Table.named("Desks").column("Desk", ColumnType.INT).key("Desk").build())
            .addTrigger("desks", DataOperationTrigger.distinct("Trades", "Desks")));
    node.run(load(trade(MON, "b").with("Desk", 7)));
    node.loseStore();
    node.restart();

    assertThat(node.rows("Trades"))
        .containsExactly(trade(MON, "a").with("Desk", null), trade(MON, "b").with("Desk", 7));
    assertThat(node.rows("Trades").getFirst().columns())
        .containsExactly("Desk", "Pv", "Id", "Book", "Day");
    assertThat(node.rows("Desks")).containsExactly(Row.of("Desk", 7));
  }

  @Test
  void aRowThatComesBackWithANullInANewColumnIsUnchanged() {
    node.start(trading());
    node.run(load(trade(MON, "a")));
    node.start(trading(with("Desk")));

    Outcome outcome = node.run(load(trade(MON, "a").with("Desk", null)).dryRun(true));

    assertThat(outcome.diff()).containsEntry("Trades", new Outcome.TableDiff(0, 0, 0, 1));
  }

  @Test
  void aDatasetThatWouldLoseOrMisreadRowsIsRefusedAndChangesNothing() {
    node.start(trading(with("Desk")));
    node.run(load(trade(MON, "a").with("Desk", "x")));

    assertRefused(trading(), "column Trades.Desk is stored, but not declared");
    assertRefused(
        trading(with().column("Desk", ColumnType.INT)),
        "the type of Trades.Desk is stored as string, but declared as int");
    assertRefused(
        trading(with("Desk").key("Id", "Day")),
        "the key of Trades is stored as [Day, Id], but declared as [Id, Day]");
    assertRefused(
        trading(with("Desk").partitionBy("Id")),
        "the partition column of Trades is stored as Day, but declared as Id");

    assertRefused(trading(with("Desk")).segments(2), "it has 1 segments, but is declared with 2");
    assertRefused(
        Dataset.named("risk").addTable(with("Desk").build()),
        "table Days is stored, but not declared; table Totals is stored, but not declared");

    node.start(trading(with("Desk")));
    assertThat(node.rows("Trades")).containsExactly(trade(MON, "a").with("Desk", "x"));
  }

  @Test
  void segmentsThatNumberTheirTablesAndColumnsDifferentlyReadAsOne() {
    Table notes =
        Table.named("Notes").column("Day", ColumnType.DATE).key("Day").partitionBy("Day").build();
    Table holidays =
        Table.named("Holidays")
            .column("Day", ColumnType.DATE)
            .key("Day")
            .partitionBy("Day")
            .build();
    node.open(trading(with("Trader")).segments(2).addTable(notes));
    SteppedNode.settle(node.loader.workers().getFirst());
    Row monday = trade(MON, "a").with("Desk", "d0").with("Trader", "t0");
    Row tuesday = trade(TUE, "b").with("Desk", "d1").with("Trader", "t1");

    node.start(
        trading(with("Desk", "Trader"))
            .segments(2)
            .addTable(holidays)
            .addTable(notes)
            .addTrigger("notes", DataOperationTrigger.distinct("Trades", "Notes")));
    node.run(load(monday).scope("Day", MON));
    node.run(load(tuesday).scope("Day", TUE));

    assertThat(node.outcomes()).extracting(Outcome::segment).containsExactly(0, 1);
    assertThat(node.rows("Trades")).containsExactly(monday, tuesday);
    assertThat(node.rows("Notes")).containsExactly(day(MON), day(TUE));
    assertThat(node.rows("Holidays")).isEmpty();
    try (Reading reading = node.loader.read(Duration.ZERO)) {
      assertThat(reading.find("Trades", MON, "a")).contains(monday);
      assertThat(reading.query("Trades").where("Trader", "t0")).containsExactly(monday);
    }
  }

  private static Table.Builder with(String... textColumns) {
    Table.Builder trades = Trading.tradesTable();
    List.of(textColumns).forEach(column -> trades.column(column, ColumnType.STRING));
    return trades;
  }

  private void assertRefused(DatasetBuilder dataset, String conflict) {
    assertThatThrownBy(() -> node.open(dataset))
        .isInstanceOf(DatasetException.class)
        .hasMessage(
            "Dataset risk does not fit its stored data: "
                + conflict
                + ". Nothing was changed. Undo that in the dataset, or say what is meant under renamed or dropped. Another key, partition column or number of segments takes a backup and an import.");
  }
}
