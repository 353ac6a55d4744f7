package dev.loadline.bench;

import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes a day of generated trades as CSV, with their ids shuffled. The day is the seed. */
final class TradeFile {

  private static final int BOOKS = 200;
  private static final int COUNTERPARTIES = 5_000;
  private static final List<String> CURRENCIES = List.of("USD", "EUR", "GBP", "JPY", "CHF", "AUD");

  private TradeFile() {}

  static Path write(Path folder, LocalDate day, int rows) throws IOException {
    Random random = new Random(day.toEpochDay());
    List<Integer> ids = new ArrayList<>(IntStream.range(0, rows).boxed().toList());
    Collections.shuffle(ids, random);
    Path file = Files.createDirectories(folder.resolve(day.toString())).resolve("trades.csv");
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write("AsOfDate,TradeId,Book,Counterparty,Currency,Notional,Pv,Quantity\n");
      for (int id : ids) {
        out.write(
            String.join(
                ",",
                day.toString(),
                "TRD-" + (100_000_000 + id),
                "BOOK-" + random.nextInt(BOOKS),
                "CPTY-" + random.nextInt(COUNTERPARTIES),
                CURRENCIES.get(random.nextInt(CURRENCIES.size())),
                BigDecimal.valueOf(random.nextLong(1, 10_000_000_000L), 2).toPlainString(),
                BigDecimal.valueOf(random.nextLong(-5_000_000_000L, 5_000_000_000L), 4)
                    .toPlainString(),
                Integer.toString(random.nextInt(1, 10_000))));
        out.write('\n');
      }
    }
    return file;
  }
}
