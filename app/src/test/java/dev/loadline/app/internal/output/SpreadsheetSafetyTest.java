package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetSafetyTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=A1",
        "+1",
        "-1",
        "@x",
        "\tx",
        "\rx",
        "＝A1",
        "＋1",
        "－1",
        "＠x",
        "  =A1",
        "\n=A1",
        "\u00a0\u200b=A1"
      })
  void textThatLooksLikeAFormulaStaysTextInHeadersAndCells(String text) {
    assertThat(print(Format.CSV, text, text).replace("\"", ""))
        .isEqualTo(("'" + text + "\n").repeat(2));
    assertThat(print(Format.CSV.raw(), text, text).replace("\"", ""))
        .isEqualTo((text + "\n").repeat(2));
  }

  @Test
  void numbersAndOtherTextAreLeftAlone() {
    assertThat(print(Format.CSV, "n", -1L, -1.5, new BigDecimal("-0.10"), "a=b", " a"))
        .isEqualTo("n\n-1\n-1.5\n-0.10\na=b\n\" a\"\n");
  }

  private static String print(Format format, String column, Object... values) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Output output = new Output(bytes, Output.Kind.FILE)) {
      RowWriter rows = format.rows(List.of(column), output);
      List.of(values).forEach(value -> rows.write(List.of(value)));
    }
    return bytes.toString(UTF_8);
  }
}
