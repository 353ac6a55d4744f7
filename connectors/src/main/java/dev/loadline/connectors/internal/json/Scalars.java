package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.processor.source.Records;
import dev.loadline.store.ColumnType.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Turns strings, numbers and booleans into cells. A number reaches a numeric column as a value,
 * never as text, since no decimal mark or thousands separator applies to it.
 */
final class Scalars {

  private Scalars() {}

  /** The kind is that of the field's column, if it has one. */
  static void give(JsonParser parser, int field, @Nullable Kind kind, Records records)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_STRING || takesText(kind)) {
      records.text(
          field, parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength(), true);
    } else if (token.isBoolean()) {
      records.value(field, token == JsonToken.VALUE_TRUE);
    } else if (isNamed(parser) || (kind == Kind.DOUBLE && isDouble(parser))) {
      records.value(field, asDouble(parser));
    } else if (token == JsonToken.VALUE_NUMBER_INT) {
      records.value(field, parser.getNumberValue());
    } else {
      giveDecimal(parser.getText(), field, records);
    }
  }

  /** Whether it is a number within the range of a double. */
  static boolean isDouble(JsonParser parser) throws IOException {
    return parser.currentToken().isNumeric()
        && (isNamed(parser) || Double.isFinite(parser.getDoubleValue()));
  }

  /** The parser reads {@code -0} as an integer, which has no sign. */
  static double asDouble(JsonParser parser) throws IOException {
    double number = parser.getDoubleValue();
    return number == 0 && parser.getText().startsWith("-") ? -0.0 : number;
  }

  /** NaN and the infinities end in a letter. */
  private static boolean isNamed(JsonParser parser) throws IOException {
    int last = parser.getTextOffset() + parser.getTextLength() - 1;
    return parser.getTextCharacters()[last] > '9';
  }

  private static boolean takesText(@Nullable Kind kind) {
    return switch (kind) {
      case STRING, BOOLEAN, DATE, TIMESTAMP, INSTANT -> true;
      case null, default -> false;
    };
  }

  private static void giveDecimal(String number, int field, Records records) {
    try {
      records.value(field, new BigDecimal(number));
    } catch (NumberFormatException e) {
      records.unfit(field, "has an exponent that is out of range.");
    }
  }
}
