package dev.loadline.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.loadline.store.internal.codec.RandomValues;
import dev.loadline.store.internal.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnTypeTest {
  static Stream<ColumnType> types() {
    return Stream.concat(RandomValues.KEY_TYPES.stream(), Stream.of(ColumnType.DOUBLE_ARRAY));
  }

  @ParameterizedTest
  @MethodSource("types")
  void aTypeReadsItsOwnName(ColumnType type) {
    assertThat(ColumnType.parse(type.toString())).isEqualTo(type);
  }

  @Test
  void letterCaseAndSpacesDoNotMatterInAName() {
    assertThat(ColumnType.parse(" Decimal ( 18 , 2 ) ")).isEqualTo(ColumnType.decimal(18, 2));
  }

  @Test
  void aWrongNameSaysWhatIsAllowed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ColumnType.parse("varchar"))
        .withMessage(
            "\"varchar\" is not a type. The types are string, int, long, double, decimal(p,s), boolean, date, timestamp, instant, double[].");
    for (String name : List.of("decimal(39,2)", "decimal(0,0)", "decimal(2,3)")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ColumnType.parse(name))
          .withMessage(
              name
                  + " is not a type. The precision is 1 to 38, and the scale is at most the precision.");
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void aValueIsReadBackFromItsText(ColumnType type) {
    Random random = new Random(2);
    for (int i = 0; i < 500; i++) {
      Object value = RandomValues.of(type, random);
      if (value.equals(Instant.MIN) || value.equals(Instant.MAX)) {
        continue; // Their years are beyond the calendar's.
      }
      assertThat(Objects.deepEquals(type.convert(Values.text(value)), value))
          .as(Values.text(value))
          .isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      string       | 007                       | 007
      int          | +1.0e2                    | 100
      double       | .5                        | 0.5
      decimal(4,2) | 12.500                    | 12.50
      decimal(2,2) | 0                         | 0.00
      boolean      | TRUE                      | true
      timestamp    | 2026-01-05 17:30          | 2026-01-05T17:30:00
      instant      | 2026-01-05T17:30:00+01:00 | 2026-01-05T16:30:00Z
      double[]     | 1;NaN                     | 1.0;NaN
      """)
  void otherSpellingsAreTaken(String type, String text, String meaning) {
    assertThat(Values.text(ColumnType.parse(type).convert(text))).isEqualTo(meaning);
  }

  @Test
  void otherJavaTypesAreTakenWhenNothingIsLost() {
    assertThat(ColumnType.INT.convert(7.0)).isEqualTo(7);
    assertThat(ColumnType.LONG.convert(BigInteger.TEN)).isEqualTo(10L);
    assertThat(ColumnType.DOUBLE.convert(0.1f)).isEqualTo(0.1);
    assertThat(ColumnType.decimal(4, 2).convert(0.1)).isEqualTo(new BigDecimal("0.10"));
    assertThat(
            ColumnType.INSTANT.convert(ZonedDateTime.parse("1970-01-01T01:00+01:00[Europe/Rome]")))
        .isEqualTo(Instant.EPOCH);
    assertThat(ColumnType.DOUBLE_ARRAY.convert(List.of(1, "2.5"))).isEqualTo(new double[] {1, 2.5});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int           | 1.5                 | an int: it has a fraction
      int           | 2147483648          | an int: it is out of range
      int           | ٣                   | an int
      long          | 9223372036854775808 | a long: it is out of range
      double        | 1e999               | a double: it is out of range
      double        | 1d                  | a double
      double        | 0x10                | a double
      decimal(18,2) | 12,5O               | a decimal(18,2)
      decimal(18,2) | NaN                 | a decimal(18,2)
      decimal(4,2)  | 1.005               | a decimal(4,2): it has 3 decimal places
      decimal(4,2)  | 100                 | a decimal(4,2): it has too many digits
      boolean       | yes                 | a boolean: write true or false
      date          | 2023-02-30          | a date: write a day of the calendar, like 2026-01-31
      timestamp     | 2026-01-05T17:30Z   | a timestamp: write it like 2026-01-31T17:30:00, with no zone
      instant       | 2026-01-05T17:30    | an instant: write it like 2026-01-31T17:30:00Z, with its offset
      double[]      | 1;;2                | a double[]
      """)
  void textThatDoesNotFitIsRefusedWithTheReason(String type, String text, String isNot) {
    assertRefused(ColumnType.parse(type), text, "\"" + text + "\" is not " + isNot);
  }

  @Test
  void javaValuesThatDoNotFitAreRefused() {
    assertRefused(ColumnType.STRING, 7, "\"7\" is not a string: write it as text, in quotes");
    assertRefused(
        ColumnType.STRING, "a\uD83D", "\"a\\ud83d\" is not a string: it is not valid Unicode");
    assertRefused(
        ColumnType.DOUBLE_ARRAY, Arrays.asList(1, null), "\"[1, null]\" is not a double[]");
    assertRefused(
        ColumnType.decimal(4, 2),
        new BigDecimal("1e999999999"),
        "\"1E+999999999\" is not a decimal(4,2): it is out of range");
  }

  private static void assertRefused(ColumnType type, Object value, String message) {
    assertThatIllegalArgumentException().isThrownBy(() -> type.convert(value)).withMessage(message);
  }
}
