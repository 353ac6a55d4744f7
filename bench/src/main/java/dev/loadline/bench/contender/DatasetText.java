package dev.loadline.bench.contender;

import dev.loadline.bench.data.Column;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/**
 * The dataset file that Loadline runs.
 *
 * @param data the folder with a folder for each day
 * @param changes whether the trades have a change feed
 */
public record DatasetText(Shape shape, Path data, int segments, boolean changes) {

  static final String NAME = "bench";

  public DatasetText(Shape shape, Path data) {
    this(shape, data, 1, false);
  }

  public DatasetText withSegments(int count) {
    return new DatasetText(shape, data, count, changes);
  }

  public DatasetText withChanges() {
    return new DatasetText(shape, data, segments, true);
  }

  Path writeIn(Path folder) throws IOException {
    return Files.writeString(
        folder.resolve("loadline.yaml"),
        """
        name: %s
        segments: %d
        http: {port: 0}
        tables:
        %s
        topics:
          trades:
            csv: {path: "%s/{AsOfDate}/trades.csv"}
            channels: [{table: Trades, unload: scope}]
          corrections:
            inline: {}
            table: Trades
        triggers:
          availability:
            distinct: {from: Trades, into: Availability}
          bookTotals:
            sql: |
              SELECT AsOfDate, Book, count(*) AS Trades, sum(Notional) AS Notional
              FROM Trades GROUP BY AsOfDate, Book
            into: BookTotals
        """
            .formatted(
                NAME,
                segments,
                shape.tables().stream().map(this::table).collect(Collectors.joining("\n")),
                folder.relativize(data)));
  }

  private String table(Table table) {
    return "  %s: {columns: {%s}, key: [%s], partitionBy: AsOfDate, changes: %s}"
        .formatted(
            table.name(),
            Column.list(table.columns(), column -> column.name() + ": " + column.type().loadline()),
            Column.list(table.key(), Column::name),
            changes && table.equals(shape.trades()));
  }
}
