package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.processor.internal.json.ValueJson;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the encoders of batches to what is written for the same values as objects. */
class RowEncoderTest {

  private static final List<String> PIECES =
      List.of(
          "a", "Z9", " ", "\u00A0", ",", "\"", "\n", "\r", "=", "-", "#", "\\", "é", "\uFEFF",
          "\uFF1D", "\t", "😀");
  private static final List<Double> ODD_DOUBLES =
      List.of(
          0.0,
          -0.0,
          Double.NaN,
          Double.NEGATIVE_INFINITY,
          1e-3,
          1e7,
          1e14,
          1e21,
          1e-7,
          9_999_999.5);

  private final SplittableRandom random = new SplittableRandom(7);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "string",
        "int",
        "long",
        "double",
        "boolean",
        "date",
        "timestamp",
        "instant",
        "double[]",
        "decimal(18,0)",
        "decimal(18,4)",
        "decimal(38,30)"
      })
  void aCellHasTheTextOfItsValue(String declared) throws IOException {
    ColumnType type = ColumnType.parse(declared);
    Vector cells = new Vector(type, 0);
    for (int row = 0; row < 10_000; row++) {
      cells.value(random.nextInt(20) == 0 ? null : draw(type));
    }
    Batch batch = Batch.of(new Vector[] {cells, cells}, null);

    for (boolean isRaw : List.of(false, true)) {
      CsvEncoder objects = new CsvEncoder(isRaw);
      StringBuilder due = new StringBuilder();
      for (int row = 0; row < batch.size(); row++) {
        due.append(objects.line(Arrays.asList(cells.get(row), cells.get(row)), text -> text));
        due.append('\n');
      }
      assertThat(encoded(new CsvEncoder(isRaw), batch).lines().toList())
          .isEqualTo(due.toString().lines().toList());
    }
    List<Column> columns = List.of(new Column("A", type, true), new Column("B\"", type, true));
    assertThat("[" + encoded(new JsonEncoder(columns), batch) + "]").isEqualTo(asJson(cells));
  }

  private static String encoded(RowEncoder encoder, Batch batch) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    encoder.encode(batch, (bytes, length, rows) -> all.write(bytes, 0, length));
    return all.toString(UTF_8);
  }

  private static String asJson(Vector cells) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.writeStartArray();
      for (int row = 0; row < cells.size(); row++) {
        json.writeStartObject();
        for (String name : List.of("A", "B\"")) {
          json.writeFieldName(name);
          ValueJson.write(json, cells.get(row));
        }
        json.writeEndObject();
      }
    }
    return text.toString();
  }

  private Object draw(ColumnType type) {
    long number =
        random.nextInt(50) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
    int step = (int) Math.pow(10, random.nextInt(10));
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(
            random.nextLong(-60_000_000_000L, 250_000_000_000L),
            random.nextInt(1_000_000_000) / step * step,
            ZoneOffset.UTC);
    return switch (type.kind()) {
      case STRING ->
          random
              .ints(random.nextInt(4), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining());
      case INT -> (Object) (int) number;
      case LONG -> (Object) number;
      case DOUBLE -> (Object) real();
      case BOOLEAN -> (Object) (number < 0);
      case DATE -> time.toLocalDate();
      case TIMESTAMP -> time;
      case INSTANT -> time.toInstant(ZoneOffset.UTC);
      case DOUBLE_ARRAY ->
          IntStream.range(0, random.nextInt(3)).mapToDouble(at -> real()).toArray();
      case DECIMAL ->
          BigDecimal.valueOf(number / 10, type.scale())
              .multiply(BigDecimal.valueOf(type.precision() > 18 ? step : 1));
    };
  }

  private double real() {
    return switch (random.nextInt(4)) {
      case 0 -> ODD_DOUBLES.get(random.nextInt(ODD_DOUBLES.size()));
      case 1 -> random.nextDouble() * Math.pow(10, random.nextInt(-9, 23));
      default ->
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(12))
              .doubleValue();
    };
  }
}
