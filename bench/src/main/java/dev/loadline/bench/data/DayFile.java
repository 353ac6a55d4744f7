package dev.loadline.bench.data;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A day's trades in a CSV file.
 *
 * @param expected what loading it must leave
 */
public record DayFile(LocalDate day, Path path, int rows, Holdings expected) {

  /** Writes {@code DAY/trades.csv} in the folder, with the ids shuffled. */
  public static DayFile write(Path folder, Shape shape, LocalDate day, int rows, int version)
      throws IOException {
    Path path = Files.createDirectories(folder.resolve(day.toString())).resolve("trades.csv");
    Tally tally = new Tally(shape, day);
    try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(path)) {
      csv.writeRecord(shape.trades().columns().stream().map(Column::name).toList());
      for (int id : shuffled(rows, new SplittableRandom(day.toEpochDay() + version))) {
        List<@Nullable String> trade = shape.trade(day, id, version);
        csv.writeRecord(trade);
        tally.add(trade);
      }
    }
    // Or the first system to flush would wait for this file too.
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      file.force(true);
    }
    return new DayFile(day, path, rows, tally.holdings());
  }

  private static int[] shuffled(int count, SplittableRandom random) {
    int[] ids = new int[count];
    for (int id = 0; id < count; id++) {
      int place = random.nextInt(id + 1);
      ids[id] = ids[place];
      ids[place] = id;
    }
    return ids;
  }
}
