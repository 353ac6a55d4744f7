package dev.loadline.processor.internal.read;

import dev.loadline.store.Aggregate;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.DistantRows;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.type.Aggregation;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query whose condition the segments know too, so that distant ones filter, count and group their
 * own rows.
 *
 * @param rows the same query on the view
 */
record DistributedQuery(AllSegments view, String table, Query rows)
    implements Query, StoredRows, DistantRows {

  @Override
  public Query where(Condition condition) {
    return view.narrowedTo(condition).query(table);
  }

  @Override
  public Iterator<Row> iterator() {
    return rows.iterator();
  }

  @Override
  public long count() {
    return view.count(table);
  }

  @Override
  public List<Row> aggregate(List<String> groupBy, Aggregate... aggregates) {
    boolean oneRowTellsAll =
        aggregates.length == 0
            && groupBy.stream().allMatch(column -> layout().idOf(column) == layout().partitionId());
    List<Share> shares = oneRowTellsAll ? List.of() : view.shares(table, SummaryQuery.OF_JAVA);
    return shares.isEmpty()
        ? rows.aggregate(groupBy, aggregates)
        : new AggregateTask(groupBy, Stream.of(aggregates).map(Aggregation::of).toList())
            .run(layout(), shares);
  }

  @Override
  public List<Share> shares() {
    return view.shares(table, SummaryQuery.OF_SQL);
  }

  @Override
  public TableLayout layout() {
    return stored().layout();
  }

  @Override
  public Batches batches() {
    return stored().batches();
  }

  @Override
  public List<Batches> parts() {
    return stored().parts();
  }

  @Override
  public Iterator<List<Row>> distinctInParts(List<String> columns) {
    return stored().distinctInParts(columns);
  }

  @Override
  public long estimatedRows() {
    return stored().estimatedRows();
  }

  @Override
  public List<Batch> sample() {
    return stored().sample();
  }

  private StoredRows stored() {
    return (StoredRows) rows;
  }
}
