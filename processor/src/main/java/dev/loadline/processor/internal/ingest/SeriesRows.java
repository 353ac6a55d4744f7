package dev.loadline.processor.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.store.internal.transaction.WriteSeries;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** What one fetch has made of the rows of several commands, none of which is bad or repeated. */
public final class SeriesRows {
  private final Topic topic;
  private final Map<String, WriteSeries> tables;
  private final int[] ends;
  private final Outcome.SourceCounts all;
  private final BitSet loaded = new BitSet();
  private final int commands;

  /**
   * @param ends for each command, the number of the record after its last
   * @param all tells what holds of the header that they share
   */
  SeriesRows(Topic topic, Map<String, WriteSeries> tables, int[] ends, Outcome.SourceCounts all) {
    this.topic = topic;
    this.tables = tables;
    this.ends = ends;
    this.all = all;
    tables.values().forEach(writes -> writes.markRecords(loaded));
    commands = tables.values().stream().mapToInt(WriteSeries::commands).min().orElse(0);
  }

  /** How many of the commands it has, from the first on. */
  public int commands() {
    return commands;
  }

  public WriteSeries writesTo(String table) {
    return requireNonNull(tables.get(table));
  }

  /** What {@link TopicFetch#run} would give for one of the commands. */
  public FetchResult resultOf(int command, FetchContext fetchContext) {
    List<Change.Write> writes = new ArrayList<>(tables.size());
    for (WriteSeries table : tables.values()) {
      writes.addAll(table.writesOf(command, fetchContext.transaction().scratch()));
    }
    int first = command == 0 ? 0 : ends[command - 1];
    int read = ends[command] - first;
    int kept = loaded.get(first, ends[command]).cardinality();
    List<Outcome.SourceCounts> sources =
        List.of(
            new Outcome.SourceCounts(
                topic.name(),
                null,
                null,
                read,
                kept,
                0,
                read - kept,
                0,
                all.extraColumns(),
                all.notes()));
    CompletenessCheck.check(fetchContext.request(), topic, sources);
    return new FetchResult(writes, sources, List.of(Map.of()), List.of(), () -> {});
  }
}
