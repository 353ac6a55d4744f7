package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.query.DistantRows;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.type.Conditions;
import dev.loadline.store.internal.view.Recoding;
import dev.loadline.store.internal.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Segments hold different partitions, so together they are one view. Each numbers its own tables
 * and columns, and in a rolling restart may have more or fewer of them than this node's catalog.
 * Every read comes by here, so this is where a stale table is refused.
 *
 * @param wanted the view may lack rows that this rules out
 */
public record AllSegments(
    Definition dataset, Catalog catalog, Router router, OpenCopies segments, Condition wanted)
    implements View {

  /** The tables, whose queries tell distant segments what they want. */
  public Query query(String table) {
    return new DistributedQuery(
        this, table, new ViewTables(catalog, this).query(table).where(wanted));
  }

  AllSegments narrowedTo(Condition narrower) {
    return new AllSegments(dataset, catalog, router, segments, wanted.and(narrower));
  }

  @Override
  public List<Partition> partitions(int table) {
    return holdersOf(table)
        .mapToObj(segment -> currentCopy(segment, table))
        .flatMap(
            copy ->
                layoutIn(copy, table).stream()
                    .flatMap(stored -> copy.ask(new PartitionsQuery(stored.id())).stream()))
        .map(partition -> new Partition(table, partition.cell()))
        .sorted()
        .toList();
  }

  @Override
  public Layers layers(Partition partition) {
    SegmentCopy copy = holderOf(partition);
    if (copy.catalog() == catalog) {
      return copy.layers(partition, wanted);
    }
    TableLayout layout = catalog.layout(partition.table());
    TableLayout stored = layoutIn(copy, partition.table()).orElse(null);
    if (stored == null) {
      return Layers.NONE;
    }
    Layers layers = copy.layers(new Partition(stored.id(), partition.cell()), wanted);
    if (stored.columnsById().equals(layout.columnsById())) {
      return layers;
    }
    Recoding recoding = new Recoding(stored, layout);
    Layer recoded =
        from ->
            Entries.of(
                layers
                    .batches(BlockSchema.of(stored), new KeyRange(from, null))
                    .map(recoding::batch)
                    .map(Batch::materialized),
                layout.keySize());
    return new Layers(List.of(recoded));
  }

  /** The wanted rows, each partition's counted where it lies. */
  long count(String table) {
    Filter filter = new Filter(catalog.layout(table), wanted);
    return filter.partitions(this).stream().mapToLong(one -> count(one, filter)).sum();
  }

  /**
   * As {@link DistantRows#shares}, with owners that are asked this kind of {@link SummaryQuery}.
   */
  List<DistantRows.Share> shares(String table, String kind) {
    TableLayout layout = catalog.layout(table);
    List<Partition> partitions = new Filter(layout, wanted).partitions(this);
    List<DistantRows.@Nullable Owner> owners = new ArrayList<>();
    partitions.forEach(partition -> owners.add(ownerOf(partition, kind)));
    List<DistantRows.Share> shares = new ArrayList<>();
    boolean anyOwner = owners.stream().anyMatch(Objects::nonNull);
    for (int from = 0; anyOwner && from < partitions.size(); ) {
      int to = from + 1;
      while (to < partitions.size() && owners.get(from) == null && owners.get(to) == null) {
        to++;
      }
      List<Partition> some = partitions.subList(from, to);
      Condition within =
          layout
              .table()
              .partitionBy()
              .map(column -> Condition.in(column, some.stream().map(layout::valueOf).toList()))
              .orElse(Condition.all());
      // That comes first, so that no other partition is looked for.
      Query rows =
          new AllSegments(dataset, catalog, router, segments, within.and(wanted)).query(table);
      shares.add(new DistantRows.Share(rows, owners.get(from)));
      from = to;
    }
    return shares;
  }

  /** Null if the partition is here, has other columns there, or is narrowed by code. */
  private DistantRows.@Nullable Owner ownerOf(Partition partition, String kind) {
    if (!(holderOf(partition) instanceof RemoteSegmentCopy copy)) {
      return null;
    }
    TableLayout stored = layoutIn(copy, partition.table()).orElse(null);
    Condition sent =
        new Conditions.And(
            Conditions.parts(wanted).stream()
                .filter(part -> !(part instanceof Conditions.Guarded))
                .toList());
    return stored != null
            && stored.columnsById().equals(catalog.layout(partition.table()).columnsById())
            && new ConditionCodec(stored).canWrite(sent)
        ? task ->
            copy.ask(
                new SummaryQuery(kind, new Partition(stored.id(), partition.cell()), sent, task))
        : null;
  }

  private long count(Partition partition, Filter filter) {
    SegmentCopy copy = holderOf(partition);
    return layoutIn(copy, partition.table())
        .map(stored -> copy.count(new Partition(stored.id(), partition.cell()), wanted))
        .orElse(OptionalLong.of(0))
        .orElseGet(() -> filter.count(partition, layers(partition)));
  }

  List<Integer> holdersOf(TableLayout table, Condition rows) {
    List<Partition> listed = new Filter(table, rows).partitions(View.EMPTY);
    IntStream holders =
        listed.isEmpty() || isWholeInEach(table.id())
            ? holdersOf(table.id())
            : listed.stream().map(table::valueOf).mapToInt(router::segmentOf).distinct();
    return holders.boxed().toList();
  }

  private IntStream holdersOf(int table) {
    if (isWholeInEach(table)) {
      return IntStream.of(segments.holderOfReferenceRows());
    }
    segments.openAll();
    return IntStream.range(0, router.segments().size());
  }

  private SegmentCopy holderOf(Partition partition) {
    return currentCopy(
        isWholeInEach(partition.table())
            ? segments.holderOfReferenceRows()
            : router.segmentOf(catalog.layout(partition.table()).valueOf(partition)),
        partition.table());
  }

  private boolean isWholeInEach(int table) {
    return router.segments().size() == 1 || catalog.layout(table).partitionId() < 0;
  }

  /** Throws a {@link StaleTableException} if the segment's rows of the table are out of date. */
  SegmentCopy currentCopy(int segment, int table) {
    SegmentCopy copy = segments.forRows(segment);
    String name = catalog.layout(table).table().name();
    Optional<String> refusal = copy.staleness().refusalOf(name);
    if (refusal.isPresent()) {
      throw new StaleTableException(name, segment, refusal.get());
    }
    if (copy.catalog() != catalog
        && copy.catalog().isAnEditAwayFrom(catalog.layout(table).table(), dataset.edits())) {
      throw new StaleTableException(
          name,
          segment,
          "a rename, a drop or a wider type has reached only some nodes. Restart the remaining ones with the newest dataset.");
    }
    if (copy.catalog() != catalog
        && layoutIn(copy, table).isEmpty()
        && awaitsBackfill(name, copy)) {
      throw new StaleTableException(
          name,
          segment,
          "its trigger has yet to run there. Restart the remaining nodes with the newest dataset.");
    }
    return copy;
  }

  /** Whether a table that the segment has yet to hear of is derived from those that it has. */
  private boolean awaitsBackfill(String table, SegmentCopy copy) {
    List<String> known =
        copy.catalog().layouts().stream().map(layout -> layout.table().name()).toList();
    return Planner.tablesDerived(dataset, known, List.of()).contains(table);
  }

  /** Empty if the segment has yet to hear of the table, and so has none of its rows. */
  Optional<TableLayout> layoutIn(SegmentCopy copy, int table) {
    String name = catalog.layout(table).table().name();
    return copy.catalog().layouts().stream()
        .filter(layout -> layout.table().name().equals(name))
        .findFirst();
  }
}
