package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Header;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What became of each record of a topic. Records are numbered across its sources. Each is loaded,
 * rejected or filtered, and any other was superseded.
 */
final class RecordCounts {

  /** One source's share of the records. */
  static final class Source {

    final SourceName name;
    final Header header;
    final int firstRecord;
    final Set<String> notes = new LinkedHashSet<>();
    List<String> extraColumns = List.of();
    @Nullable String checksum;
    long filtered;

    private int read;

    int read() {
      return read;
    }

    private Source(SourceName name, Header header, int firstRecord) {
      this.header = header;
      this.name = name;
      this.firstRecord = firstRecord;
    }
  }

  private final Topic topic;
  private final @Nullable PreviewListener listener;
  private final List<Source> sources = new ArrayList<>();
  private final NavigableMap<Integer, Source> byFirstRecord = new TreeMap<>();
  private final RejectList rejects;
  private final BitSet rejected = new BitSet();
  private final BitSet loaded = new BitSet();
  private int records;
  private int given;

  /** A listener takes all bad rows, and then none is kept or is too many. */
  RecordCounts(Topic topic, int maxRejects, @Nullable PreviewListener listener) {
    this.listener = listener;
    this.topic = topic;
    rejects = new RejectList(maxRejects, new SourceName(topic, null));
  }

  /** A partition of a log is one source, under however many headers it comes. */
  Source open(Header header) {
    SourceName name = new SourceName(topic, header.file());
    if (name.isLog() && !sources.isEmpty() && sources.getLast().name.equals(name)) {
      return sources.getLast();
    }
    Source source = new Source(name, header, records);
    sources.add(source);
    byFirstRecord.put(records, source);
    return source;
  }

  /** Counts records of the newest source, and gives the first one's number. */
  int nextRecords(int count) {
    if (count > Integer.MAX_VALUE - records) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "A topic can deliver %s records to one operation. Narrow the scope."
              .formatted(Integer.MAX_VALUE));
    }
    sources.getLast().read += count;
    records += count;
    return records - count;
  }

  /** Takes back the newest source's records after this one, which nobody has looked at. */
  void endAfter(int record) {
    sources.getLast().read -= records - (record + 1);
    records = record + 1;
  }

  /** Notes a record that waits for its batch to fill. */
  void countWaiting() {
    given = Math.max(given, records) + 1;
  }

  /** Other threads may ask, and get a count that lags, so that counting needs no fence. */
  int records() {
    return Math.max(given, records);
  }

  SourceName sourceOf(int record) {
    return Objects.requireNonNull(byFirstRecord.floorEntry(record)).getValue().name;
  }

  void reject(int record, long line, LoadError unplaced, Supplier<@Nullable String> row) {
    if (rejected.get(record)) {
      return;
    }
    rejected.set(record);
    LoadError error = sourceOf(record).locate(unplaced, line);
    if (listener == null) {
      rejects.add(record, error, row);
    } else {
      listener.reject(error);
    }
  }

  /** Repeated keys show only in the sort, when the text of their records is gone. */
  void findRowsOfRepeatedKeys() {
    for (Source source : sources) {
      NavigableSet<Integer> repeated = new TreeSet<>();
      rejects
          .listed()
          .subMap(source.firstRecord, source.firstRecord + source.read)
          .forEach(
              (record, error) -> {
                if (error.code() == ErrorCode.DUPLICATE_KEY) {
                  repeated.add(record);
                }
              });
      if (!repeated.isEmpty()) {
        WrittenRows.fill(source, repeated, rejects);
      }
    }
  }

  boolean hasRejected() {
    return !rejected.isEmpty();
  }

  boolean isRejected(int record) {
    return rejected.get(record);
  }

  void markLoaded(BitSet kept) {
    loaded.or(kept);
  }

  void forgetLoaded() {
    loaded.clear();
  }

  RejectList rejects() {
    return rejects;
  }

  List<Outcome.SourceCounts> counts() {
    return sources.stream().map(this::counts).toList();
  }

  private Outcome.SourceCounts counts(Source source) {
    int end = source.firstRecord + source.read;
    long kept = loaded.get(source.firstRecord, end).cardinality();
    long bad = rejected.get(source.firstRecord, end).cardinality();
    return new Outcome.SourceCounts(
        source.name.topic(),
        source.name.file(),
        source.checksum,
        source.read,
        kept,
        bad,
        source.filtered,
        source.read - kept - bad - source.filtered,
        source.extraColumns,
        List.copyOf(source.notes));
  }
}
