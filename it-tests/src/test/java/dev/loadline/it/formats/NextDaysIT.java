package dev.loadline.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.infer.Proposal;
import dev.loadline.app.internal.infer.SourceOptions;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A dataset from one random day's file loads the next ten, and loses and changes nothing. */
class NextDaysIT {

  private static final List<String> PLACES =
      List.of("sales.%2$s", "in/%s/sales.%s", "sales_%s.%s", "sales/day=%s/part-0.%s");

  /** One sender's way of writing. */
  private record Habits(
      boolean json,
      String place,
      boolean hasDate,
      String datePattern,
      boolean comma,
      String identity) {}

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("init.seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRowOfEveryDayIsStoredAsItWasWritten(long seed, @TempDir Path folder)
      throws IOException {
    Random random = new Random(seed);
    boolean json = random.nextInt(4) == 0;
    String place = PLACES.get(random.nextInt(PLACES.size()));
    Habits habits =
        new Habits(
            json,
            place,
            place.equals(PLACES.getFirst()) || (random.nextBoolean() && !place.contains("=")),
            List.of("yyyy-MM-dd", "dd/MM/yyyy", "M/d/yyyy").get(random.nextInt(3)),
            !json && random.nextBoolean(),
            List.of("order_id", "shop", "note").get(random.nextInt(3)));
    LocalDate first = LocalDate.of(2026, 1 + random.nextInt(12), 22 + random.nextInt(7));
    List<String> expected = new ArrayList<>();
    Path sample = write(folder, habits, first, true, random, expected);
    Proposal proposal =
        Proposal.of(List.of(sample), new Proposal.Wishes(SourceOptions.NONE, List.of()), folder);
    Dataset dataset =
        DatasetFile.read(
                Files.writeString(folder.resolve("loadline.yaml"), proposal.yaml()), Map.of())
            .dataset();
    String date = dataset.tables().getFirst().partitionBy().orElseThrow();

    try (MemoryNode node = new MemoryNode(folder.resolve("data"))) {
      node.start(dataset);
      for (int day = 0; day <= 10; day++) {
        if (day > 0) {
          write(folder, habits, first.plusDays(day), false, random, expected);
        }
        // Where the path has the date, this loads the earlier files again too.
        assertThat(node.run(Command.load("sales").all(true)).errors())
            .as(proposal.yaml())
            .isEmpty();
      }
      assertThat(node.rows("sales"))
          .as(proposal.yaml())
          .map(
              row ->
                  text(
                      row.get(date),
                      row.get(habits.identity),
                      row.get("zip"),
                      (BigDecimal) row.get("price"),
                      row.get("qty")))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  /** The first day is the tidiest: few rows, no zeros in front, and few places. */
  private static Path write(
      Path folder, Habits habits, LocalDate day, boolean tidy, Random random, List<String> expected)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (int row = 0, rows = 2 + random.nextInt(tidy ? 3 : 30); row < rows; row++) {
      String identity =
          habits.identity.equals("note")
              ? "call " + random.nextInt(tidy ? 1000 : 2)
              : "0".repeat(tidy ? 0 : row % 3) + (1001 + (tidy ? row : row / 3));
      String zip = tidy ? "10115" : "%05d".formatted(random.nextInt(20_000));
      BigDecimal price =
          tidy && row == 0
              ? new BigDecimal("2.5")
              : BigDecimal.valueOf(
                      1 + random.nextLong(tidy ? 90 : 1_000_000_000), random.nextInt(tidy ? 2 : 5))
                  .stripTrailingZeros();
      long qty = random.nextLong(tidy ? 9 : 1L << 40);
      Map<String, String> cells = new LinkedHashMap<>();
      if (habits.hasDate) {
        cells.put("date", '"' + DateTimeFormatter.ofPattern(habits.datePattern).format(day) + '"');
      }
      cells.put(habits.identity, '"' + identity + '"');
      cells.put("price", price.toPlainString().replace('.', habits.comma ? ',' : '.'));
      cells.put("qty", "" + qty);
      cells.put("zip", '"' + zip + '"');
      String delimiter = habits.comma ? ";" : ",";
      if (row == 0 && !habits.json) {
        lines.add(String.join(delimiter, cells.keySet()));
      }
      lines.add(
          habits.json
              ? cells.entrySet().stream()
                  .map(cell -> "\"%s\":%s".formatted(cell.getKey(), cell.getValue()))
                  .collect(Collectors.joining(",", "{", "}"))
              : String.join(delimiter, cells.values()).replace("\"", ""));
      expected.add(text(day, identity, zip, price, qty));
    }
    Path file = folder.resolve(habits.place.formatted(day, habits.json ? "jsonl" : "csv"));
    Files.createDirectories(file.getParent());
    return Files.write(file, lines);
  }

  private static String text(
      Object day, Object identity, Object zip, BigDecimal price, Object qty) {
    return "%s|%s|%s|%s|%s"
        .formatted(day, identity, zip, price.stripTrailingZeros().toPlainString(), qty);
  }
}
