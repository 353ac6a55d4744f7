package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.sort.RowSorter;
import dev.loadline.store.internal.transaction.WriteSeries;
import dev.loadline.store.internal.view.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tables into which one fetch of a topic puts rows, each with its sorter. */
final class TopicTables {

  private final FetchContext fetchContext;
  private final Topic topic;
  private final WorkerPool workerPool;
  private final Map<String, TableInput> inputs = new LinkedHashMap<>();

  TopicTables(FetchContext fetchContext, Topic topic, WorkerPool workerPool) {
    this.fetchContext = fetchContext;
    this.topic = topic;
    this.workerPool = workerPool;
  }

  TableInput inputOf(TableLayout table) {
    return inputs.computeIfAbsent(table.table().name(), name -> newInput(table));
  }

  /** The rows that stay. Duplicates are rejected, and then lose their other rows too. */
  List<Change.Write> sort(RecordCounts recordCounts) {
    int rejectedBefore = recordCounts.rejects().total();
    List<Change.Write> writes = sortEach(recordCounts);
    boolean mayHaveSeveralRowsARecord =
        topic.channels().size() > 1 || topic.channels().getFirst().publisher().isPresent();
    if (mayHaveSeveralRowsARecord && recordCounts.rejects().total() > rejectedBefore) {
      recordCounts.forgetLoaded();
      return sortEach(recordCounts);
    }
    return writes;
  }

  /** Settles the duplicate keys of each table by itself. */
  List<Change.Write> sortEach(RecordCounts recordCounts) {
    List<Change.Write> writes = new ArrayList<>();
    inputs.forEach(
        (name, input) -> {
          Table table = fetchContext.dataset().table(name);
          var resolver =
              new DuplicateKeys(
                  table, isLog() || topic.keepsLastDuplicate(), recordCounts, input.absent());
          writes.addAll(input.sorter().sort(resolver));
        });
    return writes;
  }

  /** Nothing unless each table has some rows, and few. */
  Optional<Map<String, WriteSeries>> sortAsSeries(int[] ends) {
    Map<String, WriteSeries> tables = new LinkedHashMap<>();
    inputs.forEach(
        (name, input) ->
            input
                .sorter()
                .sortFew()
                .ifPresent(
                    rows ->
                        tables.put(
                            name,
                            new WriteSeries(
                                fetchContext.transaction().catalog().layout(name), rows, ends))));
    return Optional.of(tables).filter(all -> all.size() == inputs.size());
  }

  /** Drops all rows, and gives their memory back. */
  void clear() {
    inputs.values().forEach(input -> input.sorter().close());
    inputs.clear();
  }

  private boolean isLog() {
    return topic.source() instanceof LogSource;
  }

  private TableInput newInput(TableLayout table) {
    return new TableInput(
        new RowSorter(table, fetchContext.transaction().scratch(), workerPool),
        fetchContext.request().keepsAbsentCells(topic)
            ? new AbsentCells(table, fetchContext.transaction().view(), isLog())
            : null);
  }
}
