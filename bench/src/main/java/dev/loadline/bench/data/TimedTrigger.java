package dev.loadline.bench.data;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trigger whose cost is timed. It stands beside the {@code distinct} that lists the days. */
public enum TimedTrigger {
  DISTINCT("distinct"),
  MAXIMUM("max"),
  JOINED_SUM("a join and sum"),
  JOINED_ROWS("a join row by row");

  private static final ShapeColumn DESK = new ShapeColumn("Desk", ShapeColumn.Type.STRING);
  private static final ShapeColumn BOOK = new ShapeColumn("Book", ShapeColumn.Type.STRING);
  private static final ShapeColumn PV = new ShapeColumn("Pv", ShapeColumn.Type.DOUBLE);
  private static final ShapeColumn NOTIONAL = new ShapeColumn("Notional", ShapeColumn.Type.MONEY);

  private final String title;

  TimedTrigger(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public ShapeTable table(Shape shape) {
    List<ShapeColumn> key = shape.trades().key();
    return switch (this) {
      case DISTINCT -> ShapeTable.AVAILABILITY;
      case MAXIMUM -> new ShapeTable("BookMaxima", List.of(ShapeTable.AS_OF_DATE, BOOK, PV), 2);
      case JOINED_SUM -> Desks.TOTALS;
      case JOINED_ROWS ->
          new ShapeTable(
              "DeskTrades",
              Stream.concat(key.stream(), Stream.of(DESK, NOTIONAL)).toList(),
              key.size());
    };
  }

  public String sql(Shape shape) {
    String joined = " FROM Trades t JOIN Books b ON b.Book = t.Book";
    return switch (this) {
      case DISTINCT -> "SELECT DISTINCT AsOfDate FROM Trades";
      case MAXIMUM -> "SELECT AsOfDate, Book, max(Pv) AS Pv FROM Trades GROUP BY AsOfDate, Book";
      case JOINED_SUM ->
          "SELECT t.AsOfDate, b.Desk, count(*) AS Trades, sum(t.Notional) AS Notional"
              + joined
              + " GROUP BY t.AsOfDate, b.Desk";
      case JOINED_ROWS ->
          "SELECT "
              + ShapeColumn.list(shape.trades().key(), ShapeColumn::name)
              + ", b.Desk, t.Notional"
              + joined;
    };
  }

  /** What its table must hold for a day's trades, worked out with none of the systems. */
  public Digest expected(Shape shape, LocalDate day, Stream<List<@Nullable String>> trades) {
    ShapeTable source = shape.trades();
    int book = source.indexOf("Book");
    DigestBuilder digest = new DigestBuilder(table(shape));
    switch (this) {
      case DISTINCT -> digest.add(List.of(day.toString()));
      case MAXIMUM -> {
        int pv = source.indexOf("Pv");
        Map<String, Double> maxima = new HashMap<>();
        trades.forEach(
            trade ->
                maxima.merge(
                    requireNonNull(trade.get(book)),
                    Double.valueOf(requireNonNull(trade.get(pv))),
                    Math::max));
        maxima.forEach((name, most) -> digest.add(List.of(day.toString(), name, most.toString())));
      }
      case JOINED_SUM -> {
        Desks desks = new Desks(source);
        trades.forEach(desks::add);
        return desks.totals(day);
      }
      case JOINED_ROWS -> {
        int notional = source.indexOf("Notional");
        trades.forEach(
            trade -> {
              List<@Nullable String> cells = new ArrayList<>(trade.subList(0, source.keyLength()));
              cells.add(Desks.deskOf(requireNonNull(trade.get(book))));
              cells.add(trade.get(notional));
              digest.add(cells);
            });
      }
    }
    return digest.build();
  }
}
