package dev.loadline.bench.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out the right answer from a day's trades, with none of the systems that are measured. */
final class Tally {

  private record Total(long trades, BigDecimal notional) {

    Total plus(Total other) {
      return new Total(trades + other.trades, notional.add(other.notional));
    }
  }

  private final String day;
  private final int book;
  private final int notional;
  private final Map<String, Total> totals = new HashMap<>();
  private final DigestBuilder trades;

  Tally(Shape shape, LocalDate day) {
    this.day = day.toString();
    Table table = shape.trades();
    trades = new DigestBuilder(table);
    book = table.indexOf("Book");
    notional = table.indexOf("Notional");
  }

  void add(List<@Nullable String> trade) {
    trades.add(trade);
    totals.merge(
        Objects.requireNonNull(trade.get(book)),
        new Total(1, new BigDecimal(Objects.requireNonNull(trade.get(notional)))),
        Total::plus);
  }

  Holdings holdings() {
    DigestBuilder books = new DigestBuilder(Table.BOOK_TOTALS);
    totals.forEach(
        (name, total) ->
            books.add(
                List.of(
                    day, name, Long.toString(total.trades()), total.notional().toPlainString())));
    Digest availability = new DigestBuilder(Table.AVAILABILITY).add(List.of(day)).build();
    return new Holdings(trades.build(), availability, books.build());
  }
}
