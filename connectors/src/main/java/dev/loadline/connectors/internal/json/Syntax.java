package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.loadline.store.internal.value.Names;

/** RFC 8259, and the bare NaN and Infinity that Python writes. */
final class Syntax {

  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(Limits.OF_PARSER)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .build();

  private Syntax() {}

  /** Such as "not JSON at column 7: ...", without the parser's advice to programmers. */
  static String complaint(JsonParseException e) {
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
