package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.testkit.TestLoader;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlTriggersTest extends InFolder {

  @Test
  void reportsEachWrongStatementAtItsLineAndItsPosition() {
    String triggers =
        """
        triggers:
          days:
            into: Days
            sql: |
              SELECT DISTINCT
                Dai FROM Trades
          positive:
            assert: SELECT Id FROM Trades WHERE Id < 0
          lost:
            sql: SELECT Day FROM Trades
            into: Dais
        """;

    assertThat(problems(START + triggers))
        .containsExactly(
            "8: Trigger days at line 2, column 3 of its statement: There is no column \"Dai\". Did you mean \"Day\"?",
            "12: Trigger positive at line 1, column 29 of its statement: This has the type string, where a number is needed. Convert it with CAST.",
            "15: There is no table \"Dais\". Did you mean \"Days\"?");
  }

  @Test
  void intoGoesWithSqlAndWithNothingElse() {
    String triggers =
        """
        triggers:
          days: {sql: SELECT Day FROM Trades}
          none: {assert: SELECT Day FROM Trades, into: Days}
        """;

    assertThat(problems(START + triggers))
        .satisfiesExactly(
            problem -> assertThat(problem).startsWith("6: ").contains("into"),
            problem ->
                assertThat(problem).isEqualTo("7: This into goes only with sql, not with assert."));
  }

  @Test
  void aDatasetWithoutSqlNeedsNoCalcite() throws Exception {
    List<URL> others = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.contains("calcite")) {
        others.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader without =
        new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method read =
          without.loadClass(DatasetFile.class.getName()).getMethod("read", Path.class, Map.class);

      write(START + "triggers: {days: {distinct: {from: Trades, into: Days}}}");
      assertThat(read.invoke(null, file(), environment)).isNotNull();

      write(START + "triggers: {days: {sql: SELECT Day FROM Trades, into: Days}}");
      assertThatThrownBy(() -> read.invoke(null, file(), environment))
          .hasStackTraceContaining("calcite");
    }
  }

  @Test
  void theRegionsOfItalyAddUpToItsNationalTotals() throws IOException {
    Path italy = Path.of("../../shared/data/italy");
    assumeTrue(Files.isDirectory(italy));
    Files.createDirectory(folder.resolve("regions"));
    try (Stream<Path> reports = Files.list(italy.resolve("regions"))) {
      for (Path report : reports.toList()) {
        Files.copy(report, folder.resolve("regions").resolve(report.getFileName()));
      }
    }
    String yaml =
        Files.readString(italy.resolve("loadline.yaml"))
            .replace(
                "tables:\n",
                """
                tables:
                  National:
                    columns: {Day: date, totale_casi: long, deceduti: long}
                    key: [Day]
                    partitionBy: Day
                """)
            .replace(
                "triggers:\n",
                """
                triggers:
                  national:
                    sql: SELECT Day, sum(totale_casi) AS totale_casi, sum(deceduti) AS deceduti FROM Regions GROUP BY Day
                    into: National
                """);
    List<String> published =
        Files.readAllLines(italy.resolve("national-totals.csv")).stream().skip(1).toList();

    try (TestLoader loader = TestLoader.of(read(yaml).dataset())) {
      for (String line : published) {
        Command day =
            Command.replace("regions").scope("Day", line.substring(0, line.indexOf(','))).build();
        assertThat(loader.run(day).errors()).isEmpty();
      }

      assertThat(loader.query("National"))
          .map(row -> row.get("Day") + "," + row.get("totale_casi") + "," + row.get("deceduti"))
          .hasSize(31)
          .isEqualTo(published);
    }
  }
}
