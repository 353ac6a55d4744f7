package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {

  private static final Object[][] ROWS = {
    {"tea", new BigDecimal("0.00000010")}, {"日本", 12345678.5}, {"", null}, {null, 1e300}
  };

  @Test
  void aTableAlignsByDisplayWidthWithNumbersToTheRight() {
    assertThat(print(Format.TABLE, Output.Kind.FILE, ROWS))
        .isEqualTo(
            """
            Name       Value
            tea   0.00000010
            日本  12345678.5
            ""
                     1.0E300
            """);
  }

  @Test
  void csvTellsNullFromTheEmptyString() {
    assertThat(print(Format.CSV, Output.Kind.FILE, ROWS))
        .isEqualTo("Name,Value\ntea,0.00000010\n日本,12345678.5\n\"\",\n,1.0E300\n");
  }

  @Test
  void csvInAFileKeepsEveryCharacter() {
    Object[][] rows = {{"a,\"b\"\nc", new double[] {1, 2.5}}};

    assertThat(print(Format.CSV, Output.Kind.FILE, rows))
        .endsWith("\n\"a,\"\"b\"\"\nc\",1.0;2.5\n");
  }

  @Test
  void csvQuotesOuterSpacesSoThatTheyAreReadBack() {
    Object[][] rows = {{" a", "b\u00a0"}, {"c d", " "}, {"\uFEFFe", "f\t"}};

    assertThat(print(Format.CSV, Output.Kind.FILE, rows))
        .isEqualTo("Name,Value\n\" a\",\"b\u00a0\"\nc d,\" \"\n\"\uFEFFe\",\"f\t\"\n");
  }

  @Test
  void jsonIsOneObjectALineWithExactDecimals() {
    assertThat(print(Format.JSON, Output.Kind.FILE, ROWS).lines())
        .hasSize(4)
        .startsWith("{\"Name\":\"tea\",\"Value\":0.00000010}")
        .contains("{\"Name\":\"\",\"Value\":null}");
  }

  @ParameterizedTest
  @EnumSource
  void controlCharactersNeverReachATerminal(Format format) {
    Object[][] rows = {{"\u001b[2J\u009b\u007f\r", 1}};

    assertThat(print(format, Output.Kind.TERMINAL, rows))
        .doesNotContain("\u001b", "\u009b", "\u007f", "\r")
        .containsIgnoringCase("\\u001b[2J\\u009b\\u007f\\r");
  }

  @Test
  void aLongTableHasOneHeaderAndEveryRow() {
    Object[][] rows =
        IntStream.range(0, 2500).mapToObj(n -> new Object[] {"row", n}).toArray(Object[][]::new);

    assertThat(print(Format.TABLE, Output.Kind.FILE, rows).lines())
        .hasSize(2501)
        .containsOnlyOnce("Name  Value")
        .endsWith("row    2499");
  }

  @Test
  void aFailedWriteIsQuietOnlyOnAPipe() {
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    Output pipe = new Output(broken, Output.Kind.PIPE);
    Output file = new Output(broken, Output.Kind.FILE);
    pipe.line("row");
    file.line("row");

    pipe.flush();

    assertThat(pipe.readerLeft()).isTrue();
    assertThatThrownBy(file::flush).isInstanceOf(UncheckedIOException.class);
  }

  private static String print(Format format, Output.Kind kind, Object[][] rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Output output = new Output(bytes, kind)) {
      RowWriter writer = format.rows(List.of("Name", "Value"), output);
      Arrays.stream(rows).map(Arrays::asList).forEach(writer::write);
      writer.finish();
    }
    return bytes.toString(UTF_8);
  }
}
