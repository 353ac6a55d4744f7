package dev.loadline.bench.data;

import dev.loadline.processor.command.Command;
import dev.loadline.store.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each book's desk, and the totals by desk, for which trades are joined with their books. */
public final class Desks {

  public static final String TOPIC = "books";

  public static final ShapeTable BOOKS = new ShapeTable("Books", texts("Book", "Desk"), 1);

  public static final ShapeTable TOTALS =
      new ShapeTable(
          "DeskTotals",
          List.of(
              ShapeTable.AS_OF_DATE,
              new ShapeColumn("Desk", ShapeColumn.Type.STRING),
              new ShapeColumn("Trades", ShapeColumn.Type.LONG),
              new ShapeColumn("Notional", ShapeColumn.Type.TOTAL)),
          2);

  private static final int DESKS = 20;

  private final int book;
  private final int notional;
  private final Map<String, Long> counts = new HashMap<>();
  private final Map<String, BigDecimal> sums = new HashMap<>();

  /** Works out the right totals from the trades that it is given. */
  Desks(ShapeTable trades) {
    book = trades.indexOf("Book");
    notional = trades.indexOf("Notional");
  }

  /** The command that fills {@link #BOOKS}. */
  public static Command books() {
    return Command.load(TOPIC).rows(bookRows()).build();
  }

  public static List<Row> bookRows() {
    return IntStream.range(0, Shape.BOOKS)
        .mapToObj(number -> "BOOK-" + number)
        .map(name -> Row.of("Book", name, "Desk", deskOf(name)))
        .toList();
  }

  void add(List<@Nullable String> trade) {
    String desk = deskOf(Objects.requireNonNull(trade.get(book)));
    counts.merge(desk, 1L, Long::sum);
    sums.merge(desk, new BigDecimal(Objects.requireNonNull(trade.get(notional))), BigDecimal::add);
  }

  Digest totals(LocalDate day) {
    DigestBuilder totals = new DigestBuilder(TOTALS);
    sums.forEach(
        (desk, sum) ->
            totals.add(List.of(day.toString(), desk, "" + counts.get(desk), sum.toPlainString())));
    return totals.build();
  }

  static String deskOf(String book) {
    return "DESK-" + Math.floorMod(book.hashCode(), DESKS);
  }

  private static List<ShapeColumn> texts(String... names) {
    return Stream.of(names).map(name -> new ShapeColumn(name, ShapeColumn.Type.STRING)).toList();
  }
}
