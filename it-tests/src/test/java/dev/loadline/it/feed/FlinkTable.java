package dev.loadline.it.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What Flink's {@code debezium-json} format makes of a Kafka topic. */
public final class FlinkTable {
  private FlinkTable() {}

  /**
   * The rows that are left, as sorted text. It fails on the retraction of a row that is not there.
   */
  public static List<String> fold(
      List<ConsumerRecord<String, String>> records, DataType type, boolean schemas)
      throws Exception {
    DeserializationSchema<RowData> format =
        new DebeziumJsonDeserializationSchema(
            type,
            List.of(),
            TypeInformation.of(RowData.class),
            schemas,
            false,
            TimestampFormat.ISO_8601);
    format.open(null);
    List<RowData> changes = new ArrayList<>();
    for (ConsumerRecord<String, String> record : records) {
      format.deserialize(
          record.value() == null ? null : record.value().getBytes(UTF_8),
          new ListCollector<>(changes));
    }
    List<String> rows = new ArrayList<>();
    for (RowData change : changes) {
      String row = text((GenericRowData) change);
      if (change.getRowKind() == RowKind.INSERT || change.getRowKind() == RowKind.UPDATE_AFTER) {
        rows.add(row);
      } else {
        assertThat(rows.remove(row)).as("the retracted row " + row).isTrue();
      }
    }
    rows.sort(Comparator.naturalOrder());
    return rows;
  }

  private static String text(GenericRowData row) {
    return IntStream.range(0, row.getArity())
        .mapToObj(row::getField)
        .map(
            cell ->
                cell instanceof ArrayData array
                    ? Arrays.toString(array.toDoubleArray())
                    : String.valueOf(cell))
        .collect(Collectors.joining("|"));
  }
}
