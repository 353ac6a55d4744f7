package dev.loadline.bench.data;

import java.util.List;

/** A table whose key is its first columns, of which the very first is {@code AsOfDate}. */
public record Table(String name, List<Column> columns, int keyLength) {

  static final Column AS_OF_DATE = new Column("AsOfDate", Column.Type.DATE);

  public static final Table AVAILABILITY = new Table("Availability", List.of(AS_OF_DATE), 1);
  public static final Table BOOK_TOTALS =
      new Table(
          "BookTotals",
          List.of(
              AS_OF_DATE,
              new Column("Book", Column.Type.STRING),
              new Column("Trades", Column.Type.LONG),
              new Column("Notional", Column.Type.TOTAL)),
          2);

  public List<Column> key() {
    return columns.subList(0, keyLength);
  }

  public int indexOf(String column) {
    return columns.stream().map(Column::name).toList().indexOf(column);
  }
}
