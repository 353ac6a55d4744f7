package dev.loadline.bench.soak;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/**
 * The soak's dataset, in a folder: trades by day and what is derived from them, a reference table,
 * and a watched folder.
 */
record SoakDataset(Path folder, Path snapshots) {

  static final String NAME = "soak";

  /** Each segment has two of the eight days from this one on, and one of the next four. */
  static final LocalDate FIRST_DAY = LocalDate.of(2026, 2, 23);

  /** An operation that has written a trade of this book fails at its last step. */
  static final String FORBIDDEN_BOOK = "XX";

  void write(String bootstrapServers) throws IOException {
    Files.createDirectories(folder.resolve("data"));
    Files.createDirectories(folder.resolve("landing"));
    Files.writeString(folder.resolve("loadline.yaml"), text(bootstrapServers));
    String entry = OperationCounter.class.getName().replace('.', '/') + ".class";
    Path plugin = Files.createDirectories(folder.resolve("plugins")).resolve("tally.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugin));
        InputStream bytes = OperationCounter.class.getResourceAsStream("/" + entry)) {
      jar.putNextEntry(new JarEntry(entry));
      Objects.requireNonNull(bytes).transferTo(jar);
    }
  }

  Path fileOf(LocalDate day) {
    return folder.resolve("data").resolve(day + ".csv");
  }

  Path landingOf(LocalDate day) {
    return folder.resolve("landing").resolve(day.toString());
  }

  /** Ids outlast the longest resending, and expire soon enough for the stores to level off. */
  private String text(String bootstrapServers) {
    return """
      name: %s
      segments: 4
      standbys: 1
      rememberIds: %sm
      kafka: {bootstrap.servers: "%s", default.api.timeout.ms: 30000}
      snapshots: {folder: '%s', every: 10s, keep: 3}
      tables:
        Trades:
          columns: {Day: date, Id: int, Book: string, Amount: long, Note: string}
          key: [Day, Id]
          partitionBy: Day
        Totals:
          columns: {Day: date, Book: string, Trades: long, Amount: long}
          key: [Day, Book]
          partitionBy: Day
          changes: true
        Rates: {columns: {Book: string, Version: long}, key: Book}
        Rated:
          columns: {Day: date, Book: string, Version: long}
          key: [Day, Book]
          partitionBy: Day
        Arrivals:
          columns: {Day: date, Slot: int, Version: long}
          key: [Day, Slot]
          partitionBy: Day
        Tally: {columns: {Day: date, Runs: long, Chain: long}, key: Day, partitionBy: Day}
      topics:
        files:
          csv: {path: "data/{Day}.csv"}
          channels: [{table: Trades, unload: scope}]
        tickets: {inline: {}, table: Trades}
        rates: {inline: {}, table: Rates}
        arrivals: {csv: {path: "landing/{Day}/*.csv"}, table: Arrivals}
      watches:
        landing: {topics: [arrivals], operation: LOAD, waitAfterLastChange: 1s}
      triggers:
        rated:
          sql: SELECT t.Day, t.Book, r.Version FROM Totals t JOIN Rates r ON t.Book = r.Book
          into: Rated
        totals:
          sql: SELECT Day, Book, count(*) AS Trades, sum(Amount) AS Amount FROM Trades GROUP BY Day, Book
          into: Totals
        tally: {class: %s}
        allowed: {assert: "SELECT Day FROM Totals WHERE Book = '%s'"}
      """
        .formatted(
            NAME,
            Referee.PATIENCE.toMinutes() + 1,
            bootstrapServers,
            snapshots.toString().replace("'", "''"),
            OperationCounter.class.getName(),
            FORBIDDEN_BOOK);
  }
}
