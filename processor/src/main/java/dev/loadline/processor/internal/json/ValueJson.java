package dev.loadline.processor.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.store.internal.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Column values as JSON. */
public final class ValueJson {

  private ValueJson() {}

  /**
   * Writes a value so that its column type reads it back: decimals in full, vectors as arrays, and
   * times, NaN and the infinities as text.
   */
  public static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    switch (value) {
      case null -> json.writeNull();
      case String text -> json.writeString(text);
      case Long number -> json.writeNumber(number);
      case Integer number -> json.writeNumber(number);
      case Double number when Double.isFinite(number) -> json.writeNumber(number);
      case BigDecimal number -> json.writeNumber(Values.text(number));
      case Boolean truth -> json.writeBoolean(truth);
      case Float number when Float.isFinite(number) -> json.writeNumber(number);
      case Short number -> json.writeNumber(number);
      case Byte number -> json.writeNumber(number);
      case BigInteger number -> json.writeNumber(number);
      case ZonedDateTime time -> json.writeString(Values.text(time.toInstant()));
      case double[] vector -> {
        json.writeStartArray();
        for (double element : vector) {
          write(json, element);
        }
        json.writeEndArray();
      }
      case Collection<?> elements -> {
        json.writeStartArray();
        for (Object element : elements) {
          write(json, element);
        }
        json.writeEndArray();
      }
      case Map<?, ?> fields -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
          json.writeFieldName(String.valueOf(field.getKey()));
          write(json, field.getValue());
        }
        json.writeEndObject();
      }
      default -> json.writeString(Values.text(value));
    }
  }
}
