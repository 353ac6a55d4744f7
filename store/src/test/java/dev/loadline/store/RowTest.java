package dev.loadline.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.LocalDateTime;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RowTest {
  private final Row row = Row.of("Book", "EQ", "Lots", 3L, "Pv", null);

  @Test
  void rowsAreEqualByTheirValuesInAnyColumnOrder() {
    assertThat(Row.of("a", new double[] {1}, "b", null))
        .isEqualTo(Row.of("b", null, "a", new double[] {1}))
        .hasSameHashCodeAs(Row.of("b", null, "a", new double[] {1}))
        .isNotEqualTo(Row.of("a", new double[] {2}, "b", null))
        .isNotEqualTo(Row.of("a", new double[] {1}));
  }

  @Test
  void aRowNeverChanges() {
    double[] curve = {1};
    Row withCurve = row.with("Curve", curve);
    curve[0] = 2;
    ((double[]) withCurve.get("Curve"))[0] = 3;
    withCurve.getDoubleArray("Curve")[0] = 4;
    Map<String, Object> values = row.toMap();
    Row copy = Row.from(values);
    values.clear();

    assertThat(withCurve).hasToString("{Book=EQ, Lots=3, Pv=null, Curve=1.0}");
    assertThat(row).hasToString("{Book=EQ, Lots=3, Pv=null}").isEqualTo(copy);
  }

  @Test
  void aNumberIsReadAsAnyTypeThatHoldsIt() {
    assertThat(row.getInt("Lots")).isEqualTo(3);
    assertThat(row.getDouble("Lots")).isEqualTo(3.0);
    assertRefused(
        () -> row.with("Lots", 1L << 31).getInt("Lots"),
        "\"2147483648\" is not an int: it is out of range");
  }

  @Test
  void aTimestampIsNoInstant() {
    LocalDateTime noon = LocalDateTime.of(2026, 1, 5, 12, 0);
    Row booked = Row.of("At", noon);
    assertThat(booked.getTimestamp("At")).isEqualTo(noon);
    assertThatIllegalArgumentException().isThrownBy(() -> booked.getInstant("At"));
  }

  @Test
  void aWrongReadIsExplained() {
    assertRefused(() -> row.get("Bok"), "The row has no column \"Bok\". Did you mean \"Book\"?");
    assertRefused(() -> row.getDate("Book"), "Book holds a String, not a LocalDate.");
    assertRefused(
        () -> row.with("Book", "E\nQ").getDouble("Pv"),
        "Pv is null in the row {Book=E\\nQ, Lots=3, Pv=null}.");
  }

  @Test
  void namesAndValuesComeInPairs() {
    assertRefused(() -> Row.of("a", 1, "b"), "Row.of takes column names and values in turn.");
    assertRefused(() -> Row.of(1, "a"), "Row.of takes column names and values in turn.");
    assertRefused(() -> Row.of("a", 1, "a", 2), "Row.of was given \"a\" twice.");
  }

  private static void assertRefused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessage(message);
  }
}
