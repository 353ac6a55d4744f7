package dev.loadline.store.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The quick ways from bytes to values give what the parsers give from characters. */
class Utf8CellsTest {

  private static final List<String> PARTS =
      List.of(
          "1",
          "0",
          "42",
          "-7",
          "2.5",
          "12345678",
          "9007199254740993",
          "0.30000000000000004",
          ".",
          ",",
          ";",
          ";",
          " ",
          "-",
          "e3",
          "true",
          "false",
          "NA");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int",
        "long",
        "decimal(18,2)",
        "decimal(5,1)",
        "decimal(30,8)",
        "double",
        "double[]",
        "boolean"
      })
  void bytesAndCharactersAgree(String spelling) {
    ColumnType type = ColumnType.parse(spelling);
    Random random = new Random(1);
    int parsed = 0;
    int inRuns = 0;
    List<ParseOptions> ways =
        List.of(
            GivenOptions.NOTHING,
            GivenOptions.NOTHING,
            marked(Spelling.POINT),
            marked(Spelling.COMMA));
    for (int way = 0; way < ways.size(); way++) {
      ParseOptions options = ways.get(way);
      CellParser fromBytes = CellParser.of(type, options);
      CellParser fromChars = CellParser.of(type, options);
      for (int round = 0; round < 5000; round++) {
        // The first cell teaches a comma or a point.
        String bare =
            round == 0
                ? (way == 0 ? "1,5" : "1.5")
                : random
                    .ints(1 + random.nextInt(5), 0, PARTS.size())
                    .mapToObj(PARTS::get)
                    .collect(Collectors.joining());
        String text = round > 0 && random.nextInt(4) == 0 ? "[" + bare + "]" : bare;
        byte[] utf8 = ("7".repeat(16) + text + "7".repeat(16)).getBytes(UTF_8);
        long[] twice = {Vector.span(16, 16 + text.length()), Vector.span(16, 16 + text.length())};

        Object expected =
            result(type, out -> fromChars.parse(text.toCharArray(), 0, text.length(), false, out));
        assertThat(result(type, out -> fromBytes.parse(utf8, 16, 16 + text.length(), false, out)))
            .as(text)
            .isEqualTo(expected);
        Vector run = new Vector(type, 0);
        int taken =
            fromBytes.isNullMarker(utf8, twice[0])
                ? 0
                : fromBytes.parseCommon(utf8, twice, 0, 2, run);
        assertThat(run.size()).as(text).isEqualTo(taken);
        for (int row = 0; row < taken; row++) {
          assertThat(run.get(row)).as(text).isEqualTo(expected);
          inRuns++;
        }
        parsed += expected instanceof String ? 0 : 1;
      }
    }
    assertThat(parsed).isGreaterThan(300);
    assertThat(inRuns).isGreaterThan(100);
  }

  /** The value, or the message of its refusal. */
  private static Object result(ColumnType type, Consumer<Vector> parse) {
    Vector out = new Vector(type, 1);
    try {
      parse.accept(out);
    } catch (BadValueException e) {
      assertThat(out.size()).isZero();
      return e.getMessage();
    }
    assertThat(out.size()).isOne();
    return out.get(0);
  }

  private static ParseOptions marked(Spelling mark) {
    return new ParseOptions(mark, false, null, null, List.of("NA", "-7"), List.of(), List.of());
  }
}
