package dev.loadline.app.internal.demo;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A dataset file and its trades, in a temporary folder that goes away on close. */
public final class SampleData implements AutoCloseable {

  private static final List<String> BOOKS = List.of("Rates", "Credit", "Equity", "FX");
  private static final String DATASET =
      """
      name: demo
      tables:
        Trades:
          columns: {AsOfDate: date, TradeId: string, Book: string, Notional: "decimal(18,2)"}
          key: [AsOfDate, TradeId]
          partitionBy: AsOfDate
        DataAvailability:
          columns: {AsOfDate: date}
          key: [AsOfDate]
          partitionBy: AsOfDate
      topics:
        trades:
          csv: {path: "data/{AsOfDate}.csv"}
          table: Trades
      triggers:
        dataAvailability:
          distinct: {from: Trades, into: DataAvailability}
      """;

  private final Path folder;

  private SampleData(Path folder) {
    this.folder = folder;
  }

  public static SampleData create() {
    try {
      SampleData data = new SampleData(Files.createTempDirectory("loadline-demo-"));
      Files.writeString(data.datasetFile(), DATASET);
      Files.createDirectory(data.folder.resolve("data"));
      return data;
    } catch (IOException e) {
      throw new UncheckedIOException("The demo's folder could not be made", e);
    }
  }

  public Path datasetFile() {
    return folder.resolve("loadline.yaml");
  }

  void writeTrades(String date, int count) {
    write(date, trades(date, count));
  }

  /** The same, with the letter O for a zero in one notional, far down the file. */
  void writeTradesWithTypo(String date, int count) {
    List<String> lines = trades(date, count);
    int index = count * 3 / 4;
    lines.set(index, lines.get(index).replaceFirst("[^,]*$", "125O.00"));
    write(date, lines);
  }

  @Override
  public void close() {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(folder + " could not be removed", e);
    }
  }

  private static List<String> trades(String date, int count) {
    Random random = new Random(date.hashCode());
    List<String> lines = new ArrayList<>(List.of("TradeId,Book,Notional"));
    for (int trade = 1; trade <= count; trade++) {
      String book = BOOKS.get(random.nextInt(BOOKS.size()));
      BigDecimal notional = BigDecimal.valueOf(random.nextLong(100_000, 500_000_000), 2);
      lines.add("T" + (100_000 + trade) + "," + book + "," + notional);
    }
    return lines;
  }

  private void write(String date, List<String> lines) {
    try {
      Files.write(folder.resolve("data").resolve(date + ".csv"), lines);
    } catch (IOException e) {
      throw new UncheckedIOException("The demo's trades could not be written", e);
    }
  }
}
