package dev.loadline.connectors.files;

import static dev.loadline.processor.command.ErrorCode.AMBIGUOUS_VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.source.TextFormat;
import dev.loadline.processor.source.TextFormat.DateOrder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvAmbiguityTest extends OnOneTable {

  @BeforeEach
  void allowBadRows() {
    maxRejects = 10;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          double       | 1,234           | 2,5             | 1.234
          double       | 1,234           | 2.5             | 1234.0
          double       | 1.234           | 1.000,5         | 1234.0
          decimal(9,3) | 1.234           | 0.125           | 1.234
          long         | 1,234           | 1,000,000       | 1234
          int          | 12.000          | 7.0             | 12
          date         | 03/04/2026      | 13/04/2026      | 2026-04-03
          date         | 03/04/2026      | 4/13/2026       | 2026-03-04
          timestamp    | 3.4.2026 9:05   | 30.4.2026 17:00 | 2026-04-03T09:05:00
          double[]     | 1,5             | 2,5;3           | 1.5
          """)
  void theRestOfTheColumnSettlesACellInEitherOrder(
      String type, String doubtful, String telling, String value) {
    columns = "Id int, V " + type;
    String first = "1\t" + doubtful + "\n";
    String second = "2\t" + telling + "\n";

    assertThat(rows("Id\tV\n" + first + second))
        .startsWith("1|" + value)
        .hasSize(2)
        .isEqualTo(rows("Id\tV\n" + second + first));
  }

  @Test
  void theLastRowSettlesEachColumnByItself() {
    columns = "Id int, A date, B date";
    String doubtful =
        IntStream.range(0, 3000)
            .mapToObj(id -> id + ",03/04/2026,03/04/2026\n")
            .collect(Collectors.joining());

    Loaded loaded = load("Id,A,B\n" + doubtful + "3000,31/01/2026,01/31/2026\n");

    assertThat(loaded.rows()).hasSize(3001).startsWith("0|2026-04-03|2026-03-04");
    assertThat(loaded.notes())
        .containsExactly(
            "Read A with the day first, as in \"31/01/2026\".",
            "Read B with the month first, as in \"01/31/2026\".");
  }

  @Test
  void whatNothingSettlesFailsTheCommandUntilAnOptionDoes() {
    columns = "Id int, Day date, Pv double";
    String text = "Id,Day,Pv\n1,03/04/2026,\"1,234\"\n2,30/02/2026,\"12,5O\"\n";

    assertThat(load(text).failure(AMBIGUOUS_VALUE))
        .startsWith(
            "t.csv:2: Day \"03/04/2026\" could have the day first or the month first, and the rest of the column does not tell. Set dateOrder to DMY or MDY");
    TextFormat dayFirst = TextFormat.DEFAULT.withDateOrder(DateOrder.DMY);
    source.format(dayFirst);
    assertThat(load(text).failure(AMBIGUOUS_VALUE))
        .isEqualTo(
            "t.csv:2: Pv \"1,234\" could have a decimal point or a decimal comma, and the rest of the column does not tell. Set decimalMark to \".\" or \",\". Nothing was loaded.");
    source.format(dayFirst.withDecimalMark('.'));
    assertThat(rows(text)).containsExactly("1|2026-04-03|1234.0");
  }

  @Test
  void aColumnThatContradictsItselfFailsTheCommand() {
    assertThat(load("TradeId;Pv\na;1,234\nb;1.5\nc;2,5\n").failure(AMBIGUOUS_VALUE))
        .startsWith(
            "t.csv:4: Pv \"2,5\" has a decimal comma, but \"1.5\" in the same column has a decimal point.");
    columns = "Day date";
    assertThat(load("Day\n13/01/2026\n01/14/2026\n").failure(AMBIGUOUS_VALUE))
        .contains("has the month first, but \"13/01/2026\" in the same column has the day first.");
  }

  @Test
  void threeDecimalsHaveAPointOnlyWhereNothingSuggestsCommas() {
    columns = "Id int, Price double, Fee double";

    Loaded plain = load("Id,Price,Fee\n1,1.234,5\n");
    assertThat(plain.rows()).containsExactly("1|1.234|5.0");
    assertThat(plain.notes())
        .containsExactly("Read Price with a decimal point, since no number has a decimal comma.");
    assertThat(rows("Id;Price;Fee\n1;1.234;5\n2;1;0.5\n")).startsWith("1|1.234|5.0");
    assertThat(load("Id;Price;Fee\n1;1.234;5\n").failure(AMBIGUOUS_VALUE)).contains("Price");
    assertThat(load("Id,Price,Fee\n1,1.234,5\n2,1,\"0,5\"\n").failure(AMBIGUOUS_VALUE))
        .contains("Price");
    assertThat(load("Id,Price,Fee\n12.000,1,1\n").failure(AMBIGUOUS_VALUE)).contains("Id");
  }
}
