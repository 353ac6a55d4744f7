package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class CsvDoubtsTest extends OnOneTable {

  @Test
  void dittoMarksReadTwoWaysUntilTheQuoteIsNamed() {
    columns = "id int, by string, n int";
    String text = "id\tby\tn\n1\tAcme\t5\n2\t\"\t6\n3\t\"\t7\n";

    assertThat(load(text).failure(ErrorCode.SOURCE_FAILED))
        .startsWith("t.csv:3: A quote stands alone in a cell here, and another on line 4.")
        .contains("quote: none");
    source.quote('"');
    assertThat(rows(text)).hasSize(2);
    source.withoutQuotes();
    assertThat(rows(text)).containsExactly("1|Acme|5", "2|\"|6", "3|\"|7");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "Total (all regions), 1",
    "TOTAL - Europe, 1",
    "Total 2026, 1",
    "Summe:, 1",
    "Total Energies, 0",
    "Sumatra, 0"
  })
  void aLastRowIsTotalsByItsLabel(String label, int badRows) {
    maxRejects = 1;

    assertThat(load("TradeId,Pv\na,1\n" + label + ",1\n").rejects()).hasSize(badRows);
  }

  @Test
  void aNoteInAnyColumnLeavesTheTotalsWhatTheyAre() {
    source.totalsRow(TotalsRow.SKIP);

    assertThat(rows("Book,TradeId,Pv\nFX,a,1\n,Total,1\n,Source: our books,\n")).hasSize(1);
  }

  @Test
  void aNoteUnderTheTotalsDoesNotMakeThemData() {
    String text = "TradeId,Pv\na,1\nTotal,1\n\nSource: our books,\n";
    maxRejects = 2;

    assertThat(load(text).rejects()).hasSize(2);
    maxRejects = 0;
    assertThat(rows(text + "b,2\n")).hasSize(4);
    source.totalsRow(TotalsRow.SKIP);
    assertThat(rows(text)).hasSize(1);
  }

  @Test
  void columnsWithoutAHeaderGoByNumber() {
    columns = "column2 string, column1 int";
    source.header(false);

    assertThat(rows("1,a\n2,b\n")).containsExactly("a|1", "b|2");
  }
}
