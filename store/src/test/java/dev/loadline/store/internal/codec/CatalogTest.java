package dev.loadline.store.internal.codec;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.SchemaEdits;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private final Catalog stored = Catalog.EMPTY.evolve(List.of(trades().build()), 1);

  private static Table.Builder trades() {
    return Table.named("Trades")
        .column("Book", STRING)
        .column("Day", DATE)
        .column("Id", INT)
        .key("Day", "Id");
  }

  @Test
  void newTablesAndColumnsKeepEveryIdAndEveryStoredRow() {
    Table wider =
        Table.named("Trades")
            .column("Desk", STRING)
            .column("Id", INT)
            .column("Day", DATE)
            .column("Book", STRING)
            .key("Day", "Id")
            .publishChanges()
            .build();
    List<Table> declared =
        List.of(Table.named("Days").column("Day", DATE).key("Day").build(), wider);
    assertThat(stored.conflictsWith(declared, SchemaEdits.NONE)).isEmpty();

    Catalog evolved = stored.evolve(declared, 2);
    assertThat(evolved.schemaVersion()).isEqualTo(2);
    assertThat(evolved.layouts())
        .map(layout -> layout.table().name())
        .containsExactly("Trades", "Days");
    assertThat(evolved.layout(0).columnsById())
        .map(Column::name)
        .containsExactly("Day", "Id", "Book", "Desk");
    Row row = Row.of("Day", "2026-01-05", "Id", 1, "Book", "EQ");
    Entry old = new RowBuilder(stored.layout(0)).encode(row);
    assertThat(evolved.layout(0).row(old))
        .hasToString("{Desk=null, Id=1, Day=2026-01-05, Book=EQ}");
    assertThat(new RowBuilder(evolved.layout(0)).encode(row).sameRowAs(old)).isTrue();
  }

  @Test
  void eachChangeThatWouldLoseOrMisreadRowsIsNamed() {
    assertThat(stored.conflictsWith(List.of(), SchemaEdits.NONE))
        .containsExactly("table Trades is stored, but not declared");
    assertThat(
            conflicts(
                Table.named("Trades")
                    .column("Day", DATE)
                    .column("Id", STRING)
                    .key("Id", "Day")
                    .partitionBy("Day")))
        .containsExactly(
            "the key of Trades is stored as [Day, Id], but declared as [Id, Day]",
            "the partition column of Trades is stored as none, but declared as Day",
            "column Trades.Book is stored, but not declared",
            "the type of Trades.Id is stored as int, but declared as string");
  }

  @Test
  void aColumnMayStayOrStopBeingRequired() {
    Catalog strict = Catalog.EMPTY.evolve(List.of(trades().notNull("Book").build()), 1);
    assertThat(strict.conflictsWith(List.of(trades().notNull("Book").build()), SchemaEdits.NONE))
        .isEmpty();
    assertThat(strict.conflictsWith(List.of(trades().build()), SchemaEdits.NONE)).isEmpty();
  }

  @Test
  void anUnknownTableGetsTheNearestName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stored.layout("trade"))
        .withMessage("There is no table \"trade\". Did you mean \"Trades\"?");
  }

  private List<String> conflicts(Table.Builder declared) {
    return stored.conflictsWith(List.of(declared.build()), SchemaEdits.NONE);
  }
}
