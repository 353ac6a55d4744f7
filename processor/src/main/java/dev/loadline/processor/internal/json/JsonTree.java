package dev.loadline.processor.internal.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one JSON object into maps, lists, strings, booleans and exact numbers: a {@link Long} for a
 * whole number that fits, and otherwise a {@link BigDecimal}.
 */
final class JsonTree {

  private static final int DEEPEST = 32;
  private static final int MOST_DIGITS = 400;

  /** Where Jackson's messages turn from the input to Jackson's own settings. */
  private static final Pattern PARSER_DETAIL =
      Pattern.compile("(?s)( \\(for |: enable `| \\(not recognized as one|, from `).*");

  /**
   * An object that could be read to its end. A repeated field's value is null.
   *
   * @param flaw the first repeated field, or trailing text, as a sentence
   */
  record Document(JsonObject root, @Nullable String flaw) {}

  private final JsonParser parser;
  private @Nullable String flaw;

  private JsonTree(JsonParser parser) {
    this.parser = parser;
  }

  /** The object, or an {@link IllegalArgumentException} that says why the bytes are none. */
  static Document read(byte[] bytes) {
    try (JsonParser parser = JsonText.parser(bytes)) {
      return new JsonTree(parser).document();
    } catch (IOException e) {
      throw new IllegalArgumentException("The record is not JSON in UTF-8.", e);
    }
  }

  private Document document() throws IOException {
    try {
      if (parser.nextToken() == null) {
        throw new IllegalArgumentException("The record is empty.");
      }
      JsonObject root = JsonObject.root(value(0));
      if (hasTrailingText()) {
        flaw("More text follows the JSON object. Send one in each record.");
      }
      return new Document(root, flaw);
    } catch (JsonProcessingException e) {
      JsonLocation at = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
      throw new IllegalArgumentException(
          "The record is not valid JSON at " + describe(at) + ": " + reason(e) + ".", e);
    }
  }

  private boolean hasTrailingText() {
    try {
      return parser.nextToken() != null;
    } catch (IOException notEvenJson) {
      return true;
    }
  }

  private @Nullable Object value(int depth) throws IOException {
    if (depth > DEEPEST) {
      throw beyondLimit("is nested more than " + DEEPEST + " deep");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(depth + 1);
      case START_ARRAY -> list(depth + 1);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      default -> null;
    };
  }

  private Map<String, @Nullable Object> object(int depth) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      int before = fields.size();
      parser.nextToken();
      fields.put(name, value(depth));
      if (fields.size() == before) {
        fields.put(name, null);
        flaw("The field " + Names.quote(name) + " is given twice. Keep one.");
      }
    }
    return fields;
  }

  private List<@Nullable Object> list(int depth) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(value(depth));
    }
    return elements;
  }

  private Number number() throws IOException {
    if (parser.getTextLength() > MOST_DIGITS + "-.".length()) {
      throw tooManyDigits();
    }
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT
        && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return parser.getLongValue();
    }
    BigDecimal number;
    try {
      number = new BigDecimal(parser.getText());
    } catch (NumberFormatException exponentOverflows) {
      throw tooManyDigits();
    }
    long wholeDigits = Math.max(1, (long) number.precision() - number.scale());
    if (wholeDigits + Math.max(0, number.scale()) > MOST_DIGITS) {
      throw tooManyDigits();
    }
    return number;
  }

  private void flaw(String sentence) {
    if (flaw == null) {
      flaw = sentence;
    }
  }

  private IllegalArgumentException tooManyDigits() {
    return beyondLimit("has a number of more than " + MOST_DIGITS + " digits");
  }

  private IllegalArgumentException beyondLimit(String what) {
    return new IllegalArgumentException(
        "The record " + what + " at " + describe(parser.currentTokenLocation()) + ".");
  }

  private static String describe(JsonLocation at) {
    return "line " + at.getLineNr() + ", column " + at.getColumnNr();
  }

  private static String reason(JsonProcessingException e) {
    String message = String.valueOf(e.getOriginalMessage());
    return e instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")
        ? "it ends too early"
        : Names.printable(Names.shortened(PARSER_DETAIL.matcher(message).replaceFirst("")));
  }
}
