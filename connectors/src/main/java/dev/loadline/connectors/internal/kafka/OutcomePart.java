package dev.loadline.connectors.internal.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.checkpoint.StreamPosition;
import java.io.IOException;
import java.util.Optional;

/** One segment's answer to the command at a position, out of so many parts. */
@SuppressWarnings("ArrayRecordComponent")
record OutcomePart(StreamPosition position, int segment, int parts, byte[] json) {

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Empty for anything that is not an outcome. */
  static Optional<OutcomePart> parse(byte[] json) {
    JsonNode outcome;
    try {
      outcome = JSON.readTree(json);
    } catch (IOException notJson) {
      return Optional.empty();
    }
    String position = outcome.path("position").asText();
    JsonNode segment = outcome.path("segment");
    JsonNode parts = outcome.path("parts");
    if (!StreamPosition.isPosition(position) || !isAtLeast(segment, 0) || !isAtLeast(parts, 1)) {
      return Optional.empty();
    }
    return Optional.of(
        new OutcomePart(
            StreamPosition.parse(position), segment.intValue(), parts.intValue(), json));
  }

  private static boolean isAtLeast(JsonNode number, int least) {
    return number.isInt() && number.intValue() >= least;
  }
}
