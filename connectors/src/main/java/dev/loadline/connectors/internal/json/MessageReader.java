package dev.loadline.connectors.internal.json;

import dev.loadline.processor.internal.ingest.split.HeaderFit;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.processor.internal.ingest.split.Split;
import dev.loadline.processor.internal.ingest.split.SplitReader;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.ColumnType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Gives messages of one partition of a log to a fetch. Each is read as it would be alone, so that
 * no result depends on where an operation happens to begin. Those that can share a header do.
 *
 * @param name the partition's, as outcomes show it
 */
public record MessageReader(Fetch fetch, String name, TextFormat format, boolean absentAsNull) {

  /** There must be some. It may replace messages in the list by their faulty selves. */
  public void read(List<JsonMessage> messages) throws IOException {
    open(List.of())
        .note(
            "Offsets %s to %s."
                .formatted(messages.getFirst().offset(), messages.getLast().offset()));
    deliver(messages);
  }

  private void deliver(List<JsonMessage> messages) throws IOException {
    for (int done = 0; done < messages.size(); ) {
      List<JsonMessage> rest = messages.subList(done, messages.size());
      FieldSurvey survey = new FieldSurvey(fetch.askedFields());
      int surveyed = survey(rest, survey);
      if (surveyed == 0) {
        rest.set(
            0,
            rest.getFirst()
                .faulty(
                    "it has more than %s different fields, or a path of more than %s characters"
                        .formatted(JsonLimits.FIELDS, JsonLimits.NAME_CHARS)));
      } else if (surveyed < rest.size()) {
        // Anew, since the survey has a part of the message that it had no room for.
        deliver(rest.subList(0, surveyed));
      } else {
        deliver(rest, survey);
      }
      done += surveyed;
    }
  }

  /** The first message goes alone, since it mostly shows all that the others have. */
  private static int survey(List<JsonMessage> messages, FieldSurvey survey) {
    for (int from = 0, to = 1;
        from < messages.size();
        from = to, to = MessageChunk.endOf(messages, from, 0)) {
      int end = from + new MessageChunk(messages.subList(from, to)).survey(survey);
      if (end < to) {
        return end;
      }
    }
    return messages.size();
  }

  private void deliver(List<JsonMessage> messages, FieldSurvey survey) throws IOException {
    HeaderFit fit = ((HeaderFit.Judge) fetch).fitOf(survey.fields().names());
    List<List<JsonMessage>> runs = runsOf(messages, survey.fields(), fit.decisive());
    if (runs.size() > 1) {
      for (List<JsonMessage> run : runs) {
        deliver(run);
      }
    } else if (fit.problem().isPresent()) {
      SourceBatch batch = new SourceBatch(0, 0);
      messages.forEach(
          each ->
              batch.reject(
                  each.offset(),
                  Objects.requireNonNullElse(each.fault(), fit.problem().get()),
                  each.written()));
      SplitReader.read(batch, open(List.of()));
    } else {
      survey.addToHeader(fit.lacking());
      parse(messages, survey.fields(), fit.keyFields());
    }
  }

  /** Cuts the messages wherever one has other decisive fields than the one before. */
  private static List<List<JsonMessage>> runsOf(
      List<JsonMessage> messages, JsonFields fields, BitSet decisive) {
    if (decisive.isEmpty()) {
      return List.of(messages);
    }
    FieldSelection taken =
        new FieldSelection(
            IntStream.range(0, fields.names().size())
                .mapToObj(
                    field ->
                        new FieldUse(decisive.get(field), false, Optional.of(ColumnType.STRING)))
                .toList(),
            List.of(),
            false);
    List<List<JsonMessage>> runs = new ArrayList<>();
    int start = 0;
    BitSet before = null;
    for (int from = 0, to; from < messages.size(); from = to) {
      to = MessageChunk.endOf(messages, from, fields.names().size());
      SourceBatch batch =
          new MessageChunk(messages.subList(from, to)).read(fields, taken, new int[0]);
      for (int at = from, row = 0; at < to; at++) {
        BitSet given = new BitSet();
        if (row < batch.size() && batch.line(row) == messages.get(at).offset()) {
          int own = row++;
          decisive.stream()
              .filter(field -> batch.column(field).kind(own) != SourceColumn.ABSENT)
              .forEach(given::set);
        }
        if (before != null && !given.equals(before)) {
          runs.add(messages.subList(start, at));
          start = at;
        }
        before = given;
      }
    }
    runs.add(messages.subList(start, messages.size()));
    return runs;
  }

  private void parse(List<JsonMessage> messages, JsonFields fields, Set<String> keyFields)
      throws IOException {
    Records records = open(fields.names());
    FieldSelection taken = FieldSelection.of(fields, records, absentAsNull);
    int[] keys = keyFields.stream().mapToInt(fields.names()::indexOf).toArray();
    Deque<Split> splits = new ArrayDeque<>();
    for (int from = 0, to; from < messages.size(); from = to) {
      to = MessageChunk.endOf(messages, from, fields.names().size());
      splits.add(
          new MessageSplit(messages.subList(from, to), chunk -> chunk.read(fields, taken, keys)));
    }
    SplitReader.read(splits::poll, records);
  }

  private Records open(List<String> fields) {
    return fetch.open(Header.of(fields).inFile(name, Map.of()).withFormat(format));
  }

  private record MessageSplit(
      List<JsonMessage> messages, Function<MessageChunk, SourceBatch> parser) implements Split {

    @Override
    public long bytes() {
      return messages.stream().mapToLong(message -> message.text().length).sum();
    }

    @Override
    public SourceBatch read() {
      return parser.apply(new MessageChunk(messages));
    }
  }
}
