package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/** How a file's records are set apart. */
interface Layout {

  void walk(JsonText text, Visitor visitor) throws IOException;

  /** Takes a file's records, in order. */
  interface Visitor {

    /** Reads an object, from its opening brace, where the parser is, to its closing one. */
    void object(JsonParser parser, long line) throws IOException;

    void reject(long line, String reason);

    /** Takes the value at which the parser is as one record. */
    default void value(JsonParser parser, long line) throws IOException {
      JsonToken token = parser.currentToken();
      if (token == JsonToken.START_OBJECT) {
        object(parser, line);
        return;
      }
      String kind =
          switch (token) {
            case START_ARRAY -> "an array";
            case VALUE_STRING -> "a string";
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "a number";
            default -> token.asString();
          };
      parser.skipChildren();
      reject(line, "it is " + kind + ", not an object");
    }
  }
}
