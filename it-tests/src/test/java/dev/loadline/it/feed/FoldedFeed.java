package dev.loadline.it.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.loadline.it.fixture.PlainKafka;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * One partition of a feed of one table, as a {@code read_committed} consumer folds it. Reading
 * fails on a hole, a repeat, an operation that is not bracketed, or a wrong old row.
 */
public final class FoldedFeed {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Map<String, JsonNode> rows = new HashMap<>();

  /** Each operation's command and count of changes. */
  public final List<String> operations = new ArrayList<>();

  private String open;
  private long order;

  public FoldedFeed(PlainKafka kafka, String dataset, int segment) throws IOException {
    long sequence = 0;
    for (ConsumerRecord<String, String> record : kafka.committed(dataset + ".changes", segment)) {
      JsonNode value = JSON.readTree(record.value());
      assertThat(value.at("/source/sequence").asLong()).isEqualTo(++sequence);
      take(record.key(), value);
    }
    assertThat(open).isNull();
  }

  private void take(String key, JsonNode value) {
    switch (value.path("status").asText()) {
      case "BEGIN" -> {
        assertThat(open).isNull();
        open = value.get("id").asText();
        order = 0;
        if (value.has("restated")) {
          rows.clear();
        }
      }
      case "END" -> {
        assertThat(value.get("id").asText()).isEqualTo(open);
        assertThat(value.get("event_count").asLong()).isEqualTo(order);
        operations.add(value.at("/source/command").asText("rows") + " " + order);
        open = null;
      }
      default -> {
        assertThat(value.at("/transaction/id").asText()).isEqualTo(open);
        assertThat(value.at("/transaction/total_order").asLong()).isEqualTo(++order);
        JsonNode after = value.get("after");
        JsonNode old = after.isNull() ? rows.remove(key) : rows.put(key, after);
        assertThat((Object) value.get("before")).isEqualTo(old == null ? NullNode.instance : old);
      }
    }
  }
}
