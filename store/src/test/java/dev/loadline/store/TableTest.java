package dev.loadline.store;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.DOUBLE_ARRAY;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class TableTest {
  private static Table.Builder trades() {
    return Table.named("Trades")
        .column("Day", DATE)
        .column("Book", STRING)
        .column("Lots", INT)
        .key("Day");
  }

  @Test
  void keyColumnsAndRequiredOnesAreNotNullable() {
    assertThat(trades().notNull("Book").build().columns())
        .map(Column::nullable)
        .containsExactly(false, false, true);
  }

  @Test
  void aWrongKeyIsExplained() {
    assertRefused(
        trades().key(), "Table Trades needs a key: the columns that tell its rows apart.");
    assertRefused(trades().key("Day", "Day"), "Table Trades names a column twice in its key.");
    assertRefused(trades().key("day"), "Table Trades has no column \"day\". Did you mean \"Day\"?");
    assertRefused(
        trades().column("Curve", DOUBLE_ARRAY).key("Curve"),
        "Table Trades cannot have the double[] column Curve in its key.");
    assertRefused(
        trades().partitionBy("Book"),
        "Table Trades is partitioned by Book, which must be one of its key columns.");
  }

  @Test
  void aWrongNameIsExplained() {
    assertRefused(
        Table.named("a\nb"),
        "Table a\\nb needs a name without control characters or outer spaces.");
    assertRefused(trades().column(" Pv", INT), "Table Trades cannot have a column named \" Pv\".");
    assertRefused(
        trades().column("BOOK", INT),
        "Table Trades has the column \"BOOK\" twice. Names must differ in more than letter case.");
    assertRefused(
        trades().notNull("Currency"),
        "Table Trades has no column \"Currency\". Known: Day, Book, Lots.");
  }

  @Test
  void moreColumnsThanABlockCanCountAreRefused() {
    Table.Builder wide = Table.named("Wide").key("C0");
    for (int column = 0; column < 65_534; column++) {
      wide.column("C" + column, DATE);
    }

    assertThat(wide.build().columns()).hasSize(65_534);
    assertRefused(
        wide.column("Last", DATE),
        "Table Wide has 65535 columns, and the limit is 65,534. Split it, or hold numbers in a double[].");
  }

  private static void assertRefused(Table.Builder table, String message) {
    assertThatIllegalArgumentException().isThrownBy(table::build).withMessage(message);
  }
}
