package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.follow.LogFetch;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SplitReader;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.store.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A Kafka topic of trades with two partitions, of which a load takes a few records. */
final class SimulatedLog implements LogSource {

  static final String TOPIC = "log";
  static final int PARTITIONS = 2;
  private static final int MOST_RECORDS = 4;
  private static final List<String> FIELDS = List.of("Day", "Id", "Book", "Pv");

  /** A record. A deletion has only its key, and a bad one has no number for its Pv. */
  record Entry(int partition, long offset, Row row) {

    boolean deletes() {
      return !row.columns().contains("Pv");
    }

    boolean isBad() {
      return !deletes() && row.get("Pv") instanceof String;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final Consumer<FaultPoint> reach;
  private StreamToken end = StreamToken.START;

  SimulatedLog(Consumer<FaultPoint> reach) {
    this.reach = reach;
  }

  /** A key keeps to its partition. */
  void append(Row row) {
    int partition = Math.floorMod(row.getString("Id").hashCode(), PARTITIONS);
    entries.add(new Entry(partition, end.nextOffset(partition), row));
    end = end.advancedTo(partition, end.nextOffset(partition) + 1);
  }

  StreamToken end() {
    return end;
  }

  /** What one load takes, by partition. */
  List<Entry> between(StreamToken from, StreamToken upTo) {
    return entries.stream()
        .filter(
            each ->
                each.offset >= from.nextOffset(each.partition)
                    && each.offset < upTo.nextOffset(each.partition))
        .limit(MOST_RECORDS)
        .sorted(Comparator.comparingInt(Entry::partition))
        .toList();
  }

  boolean hasBadRecordAt(StreamToken next) {
    return entries.stream()
        .anyMatch(each -> each.isBad() && each.offset == next.nextOffset(each.partition));
  }

  static StreamToken after(StreamToken from, List<Entry> taken) {
    StreamToken next = from;
    for (Entry each : taken) {
      next = next.advancedTo(each.partition, each.offset + 1);
    }
    return next;
  }

  @Override
  public void fetch(Fetch fetch) {
    LogExtent log = extent().orElseThrow();
    LogFetch offsets = LogFetch.of(fetch);
    StreamToken from = offsets.from(log, this);
    List<Entry> taken = between(from, offsets.upTo(log));
    for (Entry entry : taken) {
      SourceBatch batch = new SourceBatch(FIELDS.size(), 1);
      entry
          .row
          .columns()
          .forEach(name -> batch.column(FIELDS.indexOf(name)).value(0, entry.row.get(name)));
      if (entry.deletes()) {
        batch.markDeletion(0);
      }
      batch.endRecord(entry.offset);
      SplitReader.read(
          batch, fetch.open(Header.of(FIELDS).inFile(nameOf(entry.partition), Map.of())));
    }
    reach.accept(FaultPoint.FETCHING);
    offsets.reach(log, after(from, taken));
  }

  @Override
  public String logName() {
    return "trades";
  }

  @Override
  public boolean startsAtEnd() {
    return false;
  }

  @Override
  public Duration minInterval() {
    return Duration.ofMillis(100);
  }

  @Override
  public Optional<LogExtent> extent() {
    return Optional.of(new LogExtent("first", StreamToken.START, end));
  }
}
