package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;

/** Says what is wrong with text that the {@link JsonScanner} has refused. */
final class JsonSyntaxErrors {

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .build();

  private JsonSyntaxErrors() {}

  /**
   * Such as "not JSON near column 7: ...". What the reader throws passes through.
   *
   * @param line where the scanner stopped
   */
  static String complaint(Reader text, long line) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      while (parser.nextToken() != null && parser.currentTokenLocation().getLineNr() <= line) {
        parser.skipChildren();
      }
    } catch (JsonParseException e) {
      if (e.getLocation().getLineNr() <= line + 1) {
        return plain(e);
      }
    } catch (StreamConstraintsException e) {
      // The fault lies in something that is too long to be described.
    }
    return "not JSON";
  }

  /** Of a text that is at hand. */
  static String complaint(String text) {
    try {
      return complaint(new StringReader(text), Integer.MAX_VALUE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Without the parser's advice to programmers. */
  private static String plain(JsonParseException e) {
    String message = e.getOriginalMessage();
    if (message.startsWith("Unexpected end-of-input")) {
      return "not JSON: it ends in the middle of a value";
    }
    String plain =
        message
            .replaceFirst(
                "(?s)(: was expecting \\(JSON|: expected a valid|: maybe a| \\(for ).*", "")
            .replaceFirst(" \\(code \\d+[^)]*\\)", "")
            .replaceFirst("\\(CTRL-CHAR, (code \\d+)\\)", "$1");
    return "not JSON near column %s: %s"
        .formatted(
            e.getLocation().getColumnNr(),
            Names.printable(
                Names.shortened(Character.toLowerCase(plain.charAt(0)) + plain.substring(1))));
  }
}
