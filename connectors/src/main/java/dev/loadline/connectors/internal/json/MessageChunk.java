package dev.loadline.connectors.internal.json;

import dev.loadline.processor.internal.ingest.split.SourceBatch;
import java.util.List;

/** Consecutive messages in one text, with a NUL after each. Any one thread may parse it. */
final class MessageChunk {

  private static final int MOST_BYTES = 240_000;

  /** A batch has a cell for every field of every record, however few of them each has. */
  private static final int MOST_CELLS = 250_000;

  private final List<JsonMessage> messages;
  private final byte[] bytes;
  private final int length;

  MessageChunk(List<JsonMessage> messages) {
    this.messages = messages;
    int size = 0;
    for (JsonMessage message : messages) {
      size += message.text().length + 1;
    }
    length = size;
    bytes = new byte[length + JsonScanner.SPARE_BYTES];
    int at = 0;
    for (JsonMessage message : messages) {
      System.arraycopy(message.text(), 0, bytes, at, message.text().length);
      at += message.text().length + 1;
    }
  }

  /** Where the chunk ends that begins at this message. */
  static int endOf(List<JsonMessage> messages, int from, int fields) {
    int last = Math.min(messages.size(), from + MOST_CELLS / (1 + fields));
    int to = from;
    for (long bytes = 0; to < last && bytes < MOST_BYTES; to++) {
      bytes += messages.get(to).text().length + 1;
    }
    return to;
  }

  /**
   * Shows the survey what is new to it, and gives the messages that are no JSON their fault.
   *
   * @return how many messages the survey had room for
   */
  int survey(FieldSurvey survey) {
    RecordParser records = parser(survey.fields(), FieldSelection.NOTHING);
    JsonScanner scanner = new JsonScanner(bytes, length, true);
    for (int i = 0, at = 0; i < messages.size(); at += messages.get(i++).text().length + 1) {
      if (messages.get(i).isJson() && parse(i, at, scanner, records) && records.isUnforeseen()) {
        scanner.at = at;
        scanner.peek();
        try {
          survey.learn(scanner);
        } catch (JsonLimits.Passed e) {
          return i;
        }
      }
    }
    return messages.size();
  }

  /** {@code keyFields} take a plain key. The fields must have been surveyed. */
  SourceBatch read(JsonFields fields, FieldSelection taken, int[] keyFields) {
    RecordParser records = parser(fields, taken);
    JsonScanner scanner = new JsonScanner(bytes, length, true);
    for (int i = 0, at = 0; i < messages.size(); at += messages.get(i++).text().length + 1) {
      if (messages.get(i).isJson()) {
        parse(i, at, scanner, records);
      }
      JsonMessage message = messages.get(i);
      if (message.fault() != null) {
        records.reject(message.offset(), message.fault(), message.written());
        continue;
      }
      if (message.kind() == JsonMessage.Kind.DELETE_BY_PLAIN_KEY) {
        records.plain(keyFields, at, at + message.text().length);
      }
      records.end(message.offset(), message.kind() != JsonMessage.Kind.UPSERT);
    }
    return records.finish();
  }

  private RecordParser parser(JsonFields fields, FieldSelection taken) {
    return new RecordParser(fields, taken, bytes, length, messages.size());
  }

  /** Says whether the message is JSON within the limits. If not, it gets its fault. */
  private boolean parse(int number, int at, JsonScanner scanner, RecordParser records) {
    JsonMessage message = messages.get(number);
    String fault;
    try {
      scanner.at = at;
      records.parse(scanner);
      scanner.peek();
      if (scanner.at == at + message.text().length) {
        return true;
      }
      fault = "it has more text after its JSON value";
    } catch (JsonScanner.NotJson e) {
      fault =
          message.text().length == 0
              ? "it is empty"
              : "it is " + JsonSyntaxErrors.complaint(message.written());
    } catch (JsonLimits.Passed e) {
      fault = String.valueOf(e.getMessage());
    }
    messages.set(number, message.faulty(fault));
    return false;
  }
}
