package dev.loadline.bench.contender;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.bench.data.DayEdition;
import dev.loadline.bench.data.JsonRows;
import dev.loadline.bench.data.ShapeColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Puts a day's trades on a Kafka topic, each as a JSON object. */
public final class RowProducer {

  private static final Set<ShapeColumn.Type> NUMBERS =
      Set.of(
          ShapeColumn.Type.INT,
          ShapeColumn.Type.LONG,
          ShapeColumn.Type.DOUBLE,
          ShapeColumn.Type.MONEY,
          ShapeColumn.Type.DOUBLES);

  private RowProducer() {}

  /** Returns when the broker has them all. */
  public static void send(Map<String, String> client, String topic, DayEdition day)
      throws Exception {
    Map<String, Object> settings = new HashMap<>(client);
    settings.putAll(Map.of("batch.size", 512 << 10, "linger.ms", 20));
    List<ShapeColumn> columns = day.shape().trades().columns();
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      List<Future<?>> receipts = new ArrayList<>();
      for (int place = 0; place < day.rows(); place++) {
        // A prime stride scatters the keys.
        receipts.add(
            producer.send(
                new ProducerRecord<>(
                    topic, json(columns, day.trade((int) (place * 1_000_000_007L % day.rows()))))));
      }
      for (Future<?> receipt : receipts) {
        receipt.get();
      }
    }
  }

  private static byte[] json(List<ShapeColumn> columns, List<@Nullable String> cells)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonRows.JSON.createGenerator(bytes)) {
      json.writeStartObject();
      for (int i = 0; i < columns.size(); i++) {
        json.writeFieldName(columns.get(i).name());
        if (cells.get(i) != null && NUMBERS.contains(columns.get(i).type())) {
          json.writeRawValue(cells.get(i));
        } else {
          json.writeString(cells.get(i));
        }
      }
    }
    return bytes.toByteArray();
  }
}
