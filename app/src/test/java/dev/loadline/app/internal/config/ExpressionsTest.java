package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionsTest extends InFolder {

  @Test
  void aSharedChannelSeesItsTopicsPlaceholders() throws IOException {
    Files.writeString(
        folder.resolve("emea.csv"), "ref;Amount;Action\na;1,5;NEW\nb;2;TEST\nc;;CANCEL\n");
    DatasetFile file =
        read(
            START
                + """
                channels:
                  regional:
                    table: Trades
                    rename: {Amount: Pv}
                    calculate: {Id: "scope.Region || '-' || upper(ref)"}
                    where: Action <> 'TEST'
                    deleteWhere: Action = 'CANCEL'
                    unload: Day = scope.Day AND starts_with(Id, scope.Region)
                topics:
                  files:
                    csv: {path: "{Region}.csv", delimiter: ";", decimalMark: ","}
                    channels: [regional]
                  byHand: {inline: {}, table: Trades}
                """);
    Row other = Row.of("Day", LocalDate.of(2026, 1, 5), "Id", "apac-A", "Pv", 9.0);

    try (TestLoader loader = TestLoader.of(file.dataset())) {
      loader.run(Command.load("byHand").rows(other, other.with("Id", "emea-OLD")).build());
      Outcome outcome =
          loader.run(
              Command.replace("files").scope("Day", "2026-01-05").scope("Region", "emea").build());

      assertThat(outcome.errors()).isEmpty();
      assertThat(loader.query("Trades").list())
          .containsExactly(other, other.with("Id", "emea-A").with("Pv", 1.5));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          calculate: {Pw: "1"}            | Table Trades has no column "Pw". Did you mean "Pv"?
          calculate: {Pv: 2 * qty}        | In "2 * qty", at character 5: This has the type string
          calculate: {Pv: Day}            | In "Day": This has the type date, but Pv has the type double.
          calculate: upper(Id)            | calculate must hold keys with values, but is one value.
          where: Pv >                     | In "Pv >", at character 4: The SQL ends too early.
          where: ""                       | The SQL is empty.
          deleteWhere: Id = scope.Region  | at character 6: There is no scope key "Region". Known: Day, Id, Pv.
          unload: Pv > 0 AND Dai = 1      | at character 12: There is no column "Dai". Did you mean "Day"?
          unload: scop                    | unload must be scope, all, none or a condition, but is "scop".
          unload: [a]                     | unload must hold one value, but is a list.
          unload: Id = file_name()        | There is no "file_name()" here. unload sees the table's columns
          """)
  void aWrongExpressionIsReportedWithItsLineAndPosition(String key, String message) {
    assertThat(problems(channel(key)))
        .singleElement()
        .asString()
        .startsWith("10: ")
        .contains(message);
  }

  @Test
  void aPositionInALongerExpressionHasItsLine() {
    assertThat(problems(channel("unload: |", "  Pv > 0", "  AND Idd = 'a'")))
        .singleElement()
        .asString()
        .contains("at line 2, character 5: There is no column \"Idd\".");
  }

  @Test
  void renamesAndExpressionsMustAgree() {
    assertThat(problems(channel("rename: {ref: Id, pv_eur: Pw, cost: raw}", "where: ref <> raw")))
        .containsExactly(
            "10: An expression reads \"ref\", which is renamed here. Write \"Id\" there.",
            "10: There is no column \"Pw\", and no expression reads that name. Did you mean \"Pv\"?");
  }

  @Test
  void eachMistakeInOnWriteHasItsOwnLine() {
    assertThat(
            problems(
                START
                    + """
                      Prices:
                        columns: {Symbol: string, Price: double, Modified: instant}
                        key: Symbol
                        onWrite:
                          Symbol: upper(Symbol)
                          Price: old.Prise
                          Modified: Price
                    """))
        .satisfiesExactly(
            key -> assertThat(key).startsWith("8: onWrite cannot set Symbol"),
            name ->
                assertThat(name).startsWith("10: In \"old.Prise\", at character 1: There is no"),
            type -> assertThat(type).startsWith("11: In \"Price\": This has the type double"));
  }

  /** A dataset whose only channel has these lines, from line 10 on. */
  private static String channel(String... lines) {
    return START
        + """
        topics:
          t:
            inline: {}
            channels:
              - table: Trades
        """
        + String.join("\n", lines).indent(8);
  }
}
