package dev.loadline.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.internal.value.Values;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds all 22 queries to the answers that come with the generator. */
class TpchTest {

  /** Those answers round their averages to cents. */
  private static final double HALF_A_CENT = 0.005;

  @Test
  void everyQueryHasThePublishedAnswer(@TempDir Path folder) throws Exception {
    Tpch data = Tpch.generate(folder, Tpch.SCALE_OF_ANSWERS);
    Path file = folder.resolve("loadline.yaml");
    Files.writeString(file, "name: tpch\n" + data.datasetSections());
    Dataset dataset = DatasetFile.read(file, Map.of()).dataset();
    List<String> differences = new ArrayList<>();

    try (TestLoader loader = TestLoader.of(dataset)) {
      for (ShapeTable table : Tpch.tables()) {
        assertThat(loader.run(Command.load(table.name()).build()).errors()).isEmpty();
      }
      for (int number = 1; number <= Tpch.QUERIES; number++) {
        String name = "Query " + number + ": ";
        List<List<String>> rows = new ArrayList<>();
        SqlQuery.prepare(Tpch.query(number), dataset.tables())
            .run(
                loader,
                Instant.EPOCH,
                new SqlQuery.Limits(Duration.ofMinutes(1), 10_000),
                row -> rows.add(row.toMap().values().stream().map(Values::text).toList()));
        new QueryAnswer(rows)
            .differenceFrom(new QueryAnswer(Tpch.publishedAnswer(number)), HALF_A_CENT)
            .ifPresent(difference -> differences.add(name + difference));
      }
    }

    assertThat(differences).isEmpty();
  }

  @Test
  void anAnswerDiffersByACellOrARow() {
    QueryAnswer right = new QueryAnswer(List.of(List.of("a", "1.50")));

    assertThat(new QueryAnswer(List.of(List.of("a", "1.5"))).differenceFrom(right, 0)).isEmpty();
    assertThat(new QueryAnswer(List.of(List.of("a", "1.51"))).differenceFrom(right, HALF_A_CENT))
        .contains("row 1 is [a, 1.51], where [a, 1.50] is right");
    assertThat(new QueryAnswer(List.of()).differenceFrom(right, 0))
        .contains("0 rows, where 1 are right");
  }
}
