package dev.loadline.processor.internal.projection.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import java.io.IOException;
import java.util.Optional;

/**
 * Where one record of {@link ChangeJson} stands in its segment's feed.
 *
 * @param order 0 for an operation's beginning, a change's own, and the highest for its end
 */
public record FeedMark(ChangeToken token, long order, long sequence) {
  private static final long END = Long.MAX_VALUE;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Empty if the value is no such record. */
  public static Optional<FeedMark> of(byte[] value) {
    try (JsonParser parser = JsonText.parser(value)) {
      JsonNode record = JSON.readValue(parser, JsonNode.class);
      JsonNode transaction = record.optional("transaction").orElse(record);
      String id = transaction.required("id").asText();
      return Optional.of(
          new FeedMark(
              ChangeToken.parse(id.substring(id.indexOf('/') + 1)),
              record.path("status").asText().equals("END")
                  ? END
                  : transaction.path("total_order").asLong(),
              record.required("source").required("sequence").asLong()));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** The value of a record that holds only the event's place, for {@link #of}. */
  public static byte[] valueAt(ChangeEvent event) {
    return JsonText.object(
        json -> {
          json.writeObjectFieldStart("transaction");
          json.writeStringField("id", SourceJson.id(event.operation()));
          json.writeNumberField("total_order", orderOf(event));
          json.writeEndObject();
          json.writeObjectFieldStart("source");
          json.writeNumberField("sequence", event.sequence());
          json.writeEndObject();
        });
  }

  /** Whether the whole operation is this record's, or an earlier one. */
  public boolean coversAll(PublishedOperation operation) {
    return token.equals(operation.token()) ? order == END : token.covers(operation.token());
  }

  /** Whether the event is this record's, or an earlier one. */
  public boolean covers(ChangeEvent event) {
    ChangeToken other = event.operation().token();
    return token.equals(other) ? order >= orderOf(event) : token.covers(other);
  }

  private static long orderOf(ChangeEvent event) {
    return switch (event) {
      case OperationBegan ignored -> 0;
      case RowChanged change -> change.order();
      case OperationEnded ignored -> END;
    };
  }
}
