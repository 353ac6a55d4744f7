package dev.loadline.store.internal.query;

import dev.loadline.store.Aggregate;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Merge;
import dev.loadline.store.internal.layer.SortedBatches;
import dev.loadline.store.internal.type.Aggregation;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query on a view. */
final class TableQuery implements Query, StoredRows {

  private static final int MOST_OPEN_PARTITIONS = 32;
  private static final int OBJECT_BYTES_PER_ROW = 80;

  private final ViewTables tables;
  private final TableLayout layout;
  private final View view;
  private final Condition condition;
  private final Filter filter;
  private final Runnable guard;

  TableQuery(ViewTables tables, TableLayout layout, Condition condition) {
    this.tables = tables;
    this.layout = layout;
    this.view = tables.view();
    this.condition = condition;
    this.filter = new Filter(layout, condition, tables.guard());
    this.guard = tables.guard();
  }

  @Override
  public Query where(Condition narrower) {
    guard.run();
    return new TableQuery(tables, layout, condition.and(narrower));
  }

  @Override
  public TableLayout layout() {
    return layout;
  }

  @Override
  public Batches batches() {
    List<Partition> partitions = partitions();
    if (partitions.size() == 1 || layout.partitionsFollowKeyOrder()) {
      return inTurn(partitions, Function.identity());
    }
    if (partitions.size() > MOST_OPEN_PARTITIONS) {
      return SortedBatches.of(entriesOf(partitions), BlockSchema.of(layout)).batches();
    }
    List<SortedBatches> each =
        partitions.stream()
            .map(
                partition ->
                    SortedBatches.of(
                        filter.batches(partition, view.layers(partition)), layout.keySize()))
            .toList();
    return SortedBatches.merged(each, layout.keySize()).batches();
  }

  @Override
  public List<Batches> parts() {
    return filter.parts(partitions(), view);
  }

  @Override
  public long estimatedRows() {
    return new TableSample(view, layout, partitions()).estimatedRows();
  }

  @Override
  public List<Batch> sample() {
    return new TableSample(view, layout, partitions()).batches();
  }

  @Override
  public Iterator<Row> iterator() {
    Entries rows = entriesOf(partitions());
    return new Iterator<>() {
      private @Nullable Entry upcoming;

      @Override
      public boolean hasNext() {
        guard.run();
        if (upcoming == null) {
          upcoming = rows.next();
        }
        return upcoming != null;
      }

      @Override
      public Row next() {
        Entry entry = hasNext() ? upcoming : null;
        if (entry == null) {
          throw new NoSuchElementException();
        }
        upcoming = null;
        return layout.row(entry.detached());
      }
    };
  }

  @Override
  public List<Row> list() {
    ResultSize size = new ResultSize(layout, "rows");
    List<Row> rows = new ArrayList<>();
    entriesOf(partitions())
        .forEach(
            entry -> {
              size.add(OBJECT_BYTES_PER_ROW + entry.size());
              rows.add(layout.row(entry.detached()));
            });
    return Collections.unmodifiableList(rows);
  }

  @Override
  public boolean isEmpty() {
    if (!filter.takesWholePartitions()) {
      return Query.super.isEmpty();
    }
    for (Partition partition : partitions()) {
      if (view.layers(partition).hasRows()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public long count() {
    long count = 0;
    for (Partition partition : partitions()) {
      count += filter.count(partition, view.layers(partition));
    }
    return count;
  }

  @Override
  public List<Row> aggregate(List<String> groupBy, Aggregate... aggregates) {
    QueryGrouping grouping =
        new QueryGrouping(layout, groupBy, Stream.of(aggregates).map(Aggregation::of).toList());
    rowsToGroup(groupBy, aggregates.length).forEach(grouping::add);
    return grouping.rows();
  }

  @Override
  public Iterator<List<Row>> distinctInParts(List<String> columns) {
    Batches rows = rowsToGroup(columns, 0);
    Supplier<List<Row>> nextPart =
        () -> {
          QueryGrouping part = new QueryGrouping(layout, columns, List.of());
          Batch batch;
          while (part.bytes() < ResultSize.MOST_BYTES / 8 && (batch = rows.next()) != null) {
            part.add(batch);
          }
          return part.rows();
        };
    return Stream.generate(nextPart).takeWhile(part -> !part.isEmpty()).iterator();
  }

  private Batches rowsToGroup(List<String> groupBy, int aggregates) {
    boolean oneRowTellsAll =
        aggregates == 0
            && groupBy.stream().allMatch(column -> layout.idOf(column) == layout.partitionId());
    return inTurn(partitions(), oneRowTellsAll ? TableQuery::firstRowOf : Function.identity());
  }

  private static Batches firstRowOf(Batches rows) {
    AtomicBoolean given = new AtomicBoolean();
    return () -> {
      Batch first = given.getAndSet(true) ? null : rows.next();
      return first == null ? null : first.slice(0, 1);
    };
  }

  /** What is wanted of each partition's rows, one partition after another. */
  private Batches inTurn(List<Partition> partitions, Function<Batches, Batches> wanted) {
    List<Supplier<Batches>> cursors = new ArrayList<>(partitions.size());
    for (Partition partition : partitions) {
      // The layers are taken now, so that later writes stay out of sight.
      Layers layers = view.layers(partition);
      cursors.add(() -> wanted.apply(filter.batches(partition, layers)));
    }
    return Batches.concat(cursors.iterator());
  }

  private Entries entriesOf(List<Partition> partitions) {
    boolean merges = !layout.partitionsFollowKeyOrder();
    List<Supplier<Entries>> cursors = new ArrayList<>(partitions.size());
    for (Partition partition : partitions) {
      Layers layers = view.layers(partition);
      Function<KeyRange, Entries> rows = range -> filter.rows(partition, layers, range);
      cursors.add(
          merges && partitions.size() > MOST_OPEN_PARTITIONS
              ? () -> new PagedEntries(rows, partitions.size())
              : () -> rows.apply(KeyRange.ALL));
    }
    return merges
        ? Merge.all(cursors.stream().map(Supplier::get).toList())
        : Entries.concat(cursors.iterator());
  }

  private List<Partition> partitions() {
    guard.run();
    return filter.partitions(view);
  }
}
