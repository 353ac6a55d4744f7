package dev.loadline.app.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviewTest extends InShell {

  @BeforeEach
  void writeDataset() throws IOException {
    write(
        "loadline.yaml",
        """
        name: shop
        segments: 2
        tables:
          Sales: {columns: {Item: string, Day: date, Units: int}, key: [Day, Item], partitionBy: Day}
          Items: {columns: {Day: date, Item: string}, key: [Day, Item], partitionBy: Day}
        topics:
          sales:
            csv: {path: "data/{Day}/sales.csv"}
            channels: [{table: Sales, rename: {sold: Units}}]
          both:
            csv: {path: "data/{Day}/sales.csv"}
            channels: [{table: Sales, rename: {sold: Units}}, {table: Items}]
            duplicates: last
          typed: {inline: {}, table: Sales}
        aliases:
          all: [sales, both]
        """);
  }

  @Test
  void rowsComeInSourceOrderFromEveryFileAndNothingIsStored() throws IOException {
    write("data/2026-01-05/sales.csv", "Item,sold,Till\ntea,2,A\nbun,-1,B\n");
    write("data/2026-01-06/sales.csv", "sold,Item\n,jam\n");

    Result result = run("preview", "sales", "--format", "csv");

    assertThat(result.out())
        .isEqualTo("Item,Day,Units\ntea,2026-01-05,2\nbun,2026-01-05,-1\njam,2026-01-06,\n");
    assertThat(result.err()).isEqualTo("Extra columns, ignored: Till\n");
    assertThat(result.status()).isEqualTo(ExitStatus.DONE);
    assertThat(folder.resolve(".loadline")).doesNotExist();
  }

  @Test
  void theLimitStopsTheReadingBeforeALaterFault() throws IOException {
    write("data/2026-01-05/sales.csv", "Item,sold\ntea,2\nbun,many\n");

    assertThat(run("preview", "sales", "--limit", 1, "--format", "json"))
        .isEqualTo(
            new Result(
                ExitStatus.DONE, "{\"Item\":\"tea\",\"Day\":\"2026-01-05\",\"Units\":2}\n", ""));
  }

  @Test
  void badRowsAndRepeatedKeysAreCountedWhileGoodRowsPrint() throws IOException {
    write("data/2026-01-05/sales.csv", "Item,sold\ntea,1\n" + "bun,x\n".repeat(24) + "tea,2\n");

    Result result = run("preview", "sales", "--format", "csv");

    assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(result.out()).contains("tea,2026-01-05,1");
    assertThat(result.err().lines()).hasSize(21);
    assertThat(result.err())
        .startsWith("data/2026-01-05/sales.csv:3: Units \"x\" is not an int")
        .contains("25 bad rows, of which these are the first 20.");
  }

  @Test
  void aFileFromAnywhereNeedsTheScopeForWhatItsPathDoesNotSay() throws IOException {
    Path sample = write("elsewhere/sample.csv", "Item,sold\ntea,2\n");
    Path dated = write("elsewhere/2026-02-03/sales.csv", "Item,sold\ntea,2\n");

    Result unscoped = run("preview", "sales", "--file", sample);

    assertThat(unscoped.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(unscoped.err()).contains("pass --scope Day=VALUE");
    assertThat(run("preview", "sales", "--file", sample, "--scope", "Day=2026-01-09").out())
        .contains("2026-01-09");
    assertThat(run("preview", "sales", "--file", dated).out()).contains("2026-02-03");
  }

  @Test
  void oneOfSeveralTablesIsShownAndSupersededRowsAreMentioned() throws IOException {
    write("data/2026-01-05/sales.csv", "Item,sold\ntea,2\ntea,3\n");

    Result result = run("preview", "both", "--table", "Items", "--format", "csv");

    assertThat(result.out()).isEqualTo("Day,Item\n2026-01-05,tea\n2026-01-05,tea\n");
    assertThat(result.err()).contains("1 row would give way to a later one");
  }

  @Test
  void channelsCalculateFilterAndDelete() throws IOException {
    write(
        "loadline.yaml",
        """
        name: shop
        tables:
          Sales: {columns: {Item: string, Day: date, Units: int}, key: [Day, Item]}
        topics:
          changes:
            csv: {path: "data/{Day}/sales.csv"}
            channels:
              - table: Sales
                calculate: {Units: "CAST(sold AS INTEGER) * 2"}
                where: "Item <> 'skip'"
                deleteWhere: "sold = '0'"
        """);
    write("data/2026-01-05/sales.csv", "Item,sold\ntea,2\nskip,1\nbun,0\n");

    Result result = run("preview", "changes", "--format", "csv");

    assertThat(result.out()).isEqualTo("Item,Day,Units\ntea,2026-01-05,4\n");
    assertThat(result.err())
        .contains("1 row filtered out.", "1 delete from Sales, by key: \"2026-01-05, bun\"");
  }

  @Test
  void rawCsvKeepsFormulasInEitherOrderOfTheOptions() throws IOException {
    write("data/2026-01-05/sales.csv", "Item,sold\n=1+1,-2\n");

    assertThat(run("preview", "sales", "--format", "csv").out())
        .endsWith("\n'=1+1,2026-01-05,-2\n");
    assertThat(run("preview", "sales", "--format", "csv", "--raw").out()).contains("\n=1+1,");
    assertThat(run("preview", "sales", "--raw", "--format", "csv").out()).contains("\n=1+1,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sale                    | There is no topic "sale". Did you mean "sales"?
          all                     | all stands for 2 topics: sales, both. Preview one of them.
          both                    | feeds the tables Sales, Items. Choose one with --table.
          sales --table Items     | Topic sales feeds no table "Items".
          typed                   | Topic typed is inline
          sales --file absent.csv | --file: there is no local file "absent.csv".
          sales --scope Day=soon  | In the scope, Day "soon" is not a date
          sales --limit -1        | --limit is a number of rows
          """)
  void aMistakeIsWrongUsage(String arguments, String message) {
    Result result = run((Object[]) ("preview " + arguments).split(" "));

    assertThat(result.status()).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(result.err()).contains(message);
  }
}
