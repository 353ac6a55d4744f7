package dev.loadline.processor.internal.command.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.Row;
import dev.loadline.store.internal.type.ArrayRow;
import dev.loadline.store.internal.type.MapRow;
import dev.loadline.store.internal.type.StreamedRows;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one JSON object into maps, lists, strings, booleans and exact numbers: a {@link Long} for a
 * whole number that fits, and otherwise a {@link BigDecimal}.
 *
 * <p>Such objects take up to thirty times their text's size. So a large command's rows are only
 * checked here, and parsed again whenever they are read; and what is held at once has a limit.
 */
final class JsonTree {

  private static final int DEEPEST = 32;
  private static final int MOST_DIGITS = 400;
  private static final int MOST_VALUES = 1_000_000;
  private static final int MOST_FIELDS = 10_000;
  private static final int LARGEST_RECORD_WITH_HELD_ROWS = 1 << 20;
  private static final String ROWS = "rows";

  /** Where Jackson's messages turn from the input to Jackson's own settings. */
  private static final Pattern PARSER_DETAIL =
      Pattern.compile("(?s)( \\(for |: enable `| \\(not recognized as one|, from `).*");

  /**
   * An object that could be read to its end. A repeated field's value is null.
   *
   * @param flaw the first repeated field, row that is no object, or trailing text, as a sentence
   */
  record Document(JsonObject root, @Nullable String flaw) {}

  /** What becomes of a list in the root's field {@code rows}. */
  private enum RowHandling {
    /** The record is no command, and has no limit but its size. */
    NONE,
    SKIPPED,
    HELD,
    STREAMED
  }

  private final byte[] bytes;
  private final JsonParser parser;
  private final RowHandling rows;
  private @Nullable String flaw;

  /** Of the present row, or else of all but the rows. */
  private int values;

  /** The fields of the last row, which the next is likely to have too. */
  private List<String> columns = List.of();

  private JsonTree(byte[] bytes, JsonParser parser, RowHandling rows) {
    this.bytes = bytes;
    this.parser = parser;
    this.rows = rows;
  }

  /** The object, or an {@link IllegalArgumentException} that says why the bytes are none. */
  static Document read(byte[] bytes) {
    return read(bytes, RowHandling.NONE);
  }

  /** The same, with a list of {@link Row}s for the field {@code rows}. */
  static Document readCommand(byte[] bytes, boolean withRows) {
    boolean small = bytes.length <= LARGEST_RECORD_WITH_HELD_ROWS;
    return read(
        bytes, !withRows ? RowHandling.SKIPPED : small ? RowHandling.HELD : RowHandling.STREAMED);
  }

  private static Document read(byte[] bytes, RowHandling rows) {
    try (JsonParser parser = JsonText.parser(bytes)) {
      return new JsonTree(bytes, parser, rows).document();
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
    if (++values > MOST_VALUES && rows != RowHandling.NONE) {
      throw beyondLimit("has more than 1,000,000 values in one row, or beside its rows,");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(new LinkedHashMap<>(), parser.nextFieldName(), depth + 1);
      case START_ARRAY -> list(depth + 1);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number();
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      default -> null;
    };
  }

  /** Adds the object's fields from the one with this name on, at which the parser stands. */
  private Map<String, @Nullable Object> object(
      Map<String, @Nullable Object> fields, @Nullable String first, int depth) throws IOException {
    for (String name = first; name != null; name = parser.nextFieldName()) {
      int before = fields.size();
      if (before == MOST_FIELDS && rows != RowHandling.NONE) {
        throw beyondLimit("has an object of more than 10,000 fields");
      }
      boolean isList = parser.nextToken() == JsonToken.START_ARRAY;
      boolean isRows = isList && depth == 1 && rows != RowHandling.NONE && name.equals(ROWS);
      fields.put(name, isRows ? rows() : value(depth));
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

  private List<Row> rows() throws IOException {
    if (rows == RowHandling.SKIPPED) {
      parser.skipChildren();
      return List.of();
    }
    int besideRows = values;
    List<Row> held = new ArrayList<>();
    int count = 0;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      count++;
      Object item = item();
      if (item instanceof Row row) {
        if (rows == RowHandling.HELD) {
          held.add(row);
        }
      } else if (flaw == null) {
        flaw(JsonObject.wrongItem(count, Names.quote(ROWS), "an object", item));
      }
    }
    values = besideRows;
    byte[] record = bytes;
    return rows == RowHandling.HELD ? held : new StreamedRows(count, () -> rowsOf(record));
  }

  /** One of the rows, at whose first token the parser stands. */
  private @Nullable Object item() throws IOException {
    values = 0;
    return parser.isExpectedStartObjectToken() ? row() : value(2);
  }

  /** Rows with the same fields in the same order share one list of them, and need no map. */
  private Row row() throws IOException {
    values++;
    @Nullable Object[] cells = new Object[columns.size()];
    int known = 0;
    String name = parser.nextFieldName();
    for (; known < cells.length && columns.get(known).equals(name); known++) {
      parser.nextToken();
      cells[known] = value(3);
      name = parser.nextFieldName();
    }
    if (known == cells.length && name == null) {
      return new ArrayRow(columns, cells);
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < known; i++) {
      fields.put(columns.get(i), cells[i]);
    }
    Row row = new MapRow(object(fields, name, 3));
    columns = row.columns();
    return row;
  }

  /** Parses the rows of a command that was read without a flaw. */
  private static Iterator<Row> rowsOf(byte[] bytes) {
    try {
      JsonParser parser = JsonText.parser(bytes);
      parser.nextToken();
      while (!ROWS.equals(parser.nextFieldName())) {
        parser.nextToken();
        parser.skipChildren();
      }
      parser.nextToken();
      JsonTree tree = new JsonTree(bytes, parser, RowHandling.STREAMED);
      return Stream.generate(tree::nextRow)
          .takeWhile(Optional::isPresent)
          .map(Optional::get)
          .iterator();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<Row> nextRow() {
    try {
      return parser.nextToken() == JsonToken.START_OBJECT && item() instanceof Row row
          ? Optional.of(row)
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
      number =
          new BigDecimal(
              parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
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
