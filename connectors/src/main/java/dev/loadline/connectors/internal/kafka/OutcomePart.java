package dev.loadline.connectors.internal.kafka;

import com.fasterxml.jackson.core.JsonParser;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.internal.json.JsonText;
import java.io.IOException;
import java.util.Optional;

/** One segment's answer to the command at a position, out of so many parts. */
@SuppressWarnings("ArrayRecordComponent")
record OutcomePart(StreamPosition position, int segment, int parts, byte[] json) {

  /** Empty for anything that is not an outcome. */
  static Optional<OutcomePart> parse(byte[] json) {
    String position = "";
    int segment = -1;
    int parts = 0;
    try (JsonParser outcome = JsonText.parser(json)) {
      outcome.nextToken();
      for (String name = outcome.nextFieldName(); name != null; name = outcome.nextFieldName()) {
        switch (name) {
          case "position" -> position = String.valueOf(outcome.nextTextValue());
          case "segment" -> segment = outcome.nextIntValue(-1);
          case "parts" -> parts = outcome.nextIntValue(0);
          default -> outcome.nextToken();
        }
        outcome.skipChildren();
      }
    } catch (IOException notJson) {
      return Optional.empty();
    }
    return StreamPosition.isPosition(position) && segment >= 0 && parts >= 1
        ? Optional.of(new OutcomePart(StreamPosition.parse(position), segment, parts, json))
        : Optional.empty();
  }
}
