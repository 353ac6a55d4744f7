package dev.loadline.connectors.internal.json;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.loadline.connectors.internal.files.MalformedFileException;
import java.util.Locale;

/** What bounds the memory that a file can take. Passing a limit fails the whole file. */
final class Limits {

  static final int RECORD_CHARS = 16_000_000;
  static final int STRING_CHARS = 10_000_000;
  static final int NAME_CHARS = 1_000;
  static final int NUMBER_CHARS = 1_000;
  static final int DEPTH = 100;
  static final int FIELDS = 10_000;

  static final StreamReadConstraints OF_PARSER =
      StreamReadConstraints.builder()
          .maxNestingDepth(DEPTH)
          .maxStringLength(STRING_CHARS)
          .maxNameLength(NAME_CHARS)
          .maxNumberLength(NUMBER_CHARS)
          .build();

  private Limits() {}

  static StreamConstraintsException longRecord() {
    return new StreamConstraintsException("Record length");
  }

  static StreamConstraintsException longName() {
    return new StreamConstraintsException("Name length");
  }

  static StreamConstraintsException manyFields() {
    return new StreamConstraintsException("Field count");
  }

  /** The parser tells its limits apart only by the first word of its message. */
  static MalformedFileException passed(StreamConstraintsException e, long line) {
    String message =
        switch (e.getOriginalMessage().replaceFirst("(?s) .*", "")) {
          case "Record" ->
              sentence("The record", RECORD_CHARS, "characters")
                  + " See if a quote or a bracket is never closed. If the object only wraps the"
                  + " records, set records to the path of their array.";
          case "Field" ->
              sentence("The file", FIELDS, "different fields")
                  + " See if ids or dates are used as keys, and write those as values.";
          case "Document" -> sentence("The record", DEPTH, "levels of nesting") + " Flatten it.";
          case "String" -> sentence("A string", STRING_CHARS, "characters") + " Shorten it.";
          case "Name" -> sentence("A field's path", NAME_CHARS, "characters") + " Shorten it.";
          default -> sentence("A number", NUMBER_CHARS, "digits") + " Write it as a string.";
        };
    return new MalformedFileException(line, message);
  }

  private static String sentence(String subject, int limit, String unit) {
    return String.format(Locale.ROOT, "%s passes the limit of %,d %s.", subject, limit, unit);
  }
}
