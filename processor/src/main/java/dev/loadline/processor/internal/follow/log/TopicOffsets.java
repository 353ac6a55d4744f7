package dev.loadline.processor.internal.follow.log;

import static dev.loadline.store.ColumnType.BOOLEAN;
import static dev.loadline.store.ColumnType.LONG;
import static dev.loadline.store.ColumnType.STRING;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How far a topic has read its log. It is a row of a hidden table in {@link #SEGMENT}, which stays
 * when the dataset no longer has the topic.
 *
 * @param logId empty until the first load
 * @param next the next offset to read in each partition
 */
public record TopicOffsets(
    String topic, String logId, StreamToken next, boolean paused, long resumes) {

  /** It coordinates each LOAD that has no scope. */
  public static final int SEGMENT = 0;

  public static final Table TABLE =
      Table.named("#hidden log offsets")
          .column("Topic", STRING)
          .column("Log", STRING)
          .column("Offsets", STRING)
          .column("Paused", BOOLEAN)
          .column("Resumes", LONG)
          .key("Topic")
          .build();

  public static TopicOffsets in(Tables tables, String topic) {
    return tables
        .find(TABLE.name(), topic)
        .map(
            row ->
                new TopicOffsets(
                    topic,
                    row.getString("Log"),
                    StreamToken.parse(row.getString("Offsets")),
                    row.getBoolean("Paused"),
                    row.getLong("Resumes")))
        .orElse(new TopicOffsets(topic, "", StreamToken.START, false, 0));
  }

  public Row row() {
    return Row.of(
        "Topic",
        topic,
        "Log",
        logId,
        "Offsets",
        next.toString(),
        "Paused",
        paused,
        "Resumes",
        resumes);
  }

  public boolean hasStarted() {
    return !logId.isEmpty();
  }

  public TopicOffsets at(LogExtent log, StreamToken offsets) {
    return new TopicOffsets(topic, log.id(), offsets, paused, resumes);
  }

  public TopicOffsets pause() {
    return new TopicOffsets(topic, logId, next, true, resumes);
  }

  public TopicOffsets resume() {
    return new TopicOffsets(topic, logId, next, false, resumes + 1);
  }

  /**
   * Where reading goes on. That is {@link #next}, unless it has yet to start or there is a loss.
   */
  public StreamToken nextIn(LogExtent log, LogSource source) {
    if (!hasStarted() && source.startsAtEnd()) {
      return log.end();
    }
    return logId.equals(log.id())
        ? next.upperBound(log.start()).lowerBound(log.end())
        : log.start();
  }

  /** A sentence on why the log cannot be read on from {@link #next}, if it cannot. */
  public Optional<String> lossIn(LogExtent log, LogSource source) {
    if (!hasStarted()) {
      return Optional.empty();
    }
    if (!logId.equals(log.id())) {
      return Optional.of(
          "The Kafka topic %s is not the one that was read so far: its id is %s, and that one's was %s."
              .formatted(source.logName(), log.id(), logId));
    }
    List<String> losses = new ArrayList<>();
    for (int partition : next.upperBound(log.start()).nextOffsets().keySet()) {
      long wanted = next.nextOffset(partition);
      long start = log.start().nextOffset(partition);
      long end = log.end().nextOffset(partition);
      if (wanted < start) {
        losses.add(
            "offsets %s to %s of partition %s before they were read"
                .formatted(wanted, start - 1, partition));
      } else if (wanted > end) {
        losses.add(
            "offsets %s to %s of partition %s after they were read"
                .formatted(end, wanted - 1, partition));
      }
    }
    return losses.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The Kafka topic %s has lost %s.".formatted(source.logName(), Names.list(losses)));
  }

  /** {@link #lossIn}, with the state and the next step. */
  public Optional<String> stoppageIn(LogExtent log, LogSource source) {
    return lossIn(log, source)
        .map(
            loss ->
                "%s Nothing was skipped. To go on with the records that it has: loadline resume %s"
                    .formatted(loss, topic));
  }
}
