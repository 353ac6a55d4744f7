package dev.loadline.processor.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jackson's streaming parser and generator, on bytes in memory. */
public final class JsonText {

  // How a record is read must not depend on the names that earlier records left in the factory.
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Writes something to a generator. */
  public interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private JsonText() {}

  /** Whoever reads a command takes this parser, so that all agree on what is JSON. */
  public static JsonParser parser(byte[] bytes) throws IOException {
    return FACTORY.createParser(bytes);
  }

  /** One object with these fields, in UTF-8. */
  public static byte[] object(Content fields) {
    // The generator has a buffer of its own, and hands a short text over in one piece.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      json.writeStartObject();
      fields.writeTo(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes the field unless its value is null, false or an empty list. */
  public static void optional(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    boolean absent =
        switch (value) {
          case null -> true;
          case Boolean flag -> !flag;
          case List<?> list -> list.isEmpty();
          default -> false;
        };
    if (!absent) {
      field(json, name, value);
    }
  }

  public static void field(JsonGenerator json, String name, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    ValueJson.write(json, value);
  }
}
