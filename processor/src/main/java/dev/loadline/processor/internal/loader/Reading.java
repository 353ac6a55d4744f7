package dev.loadline.processor.internal.loader;

import dev.loadline.processor.internal.routing.Router;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.view.View;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * All tables, read on one snapshot of each segment. A segment's snapshot is taken when a query
 * first needs it, so a stopped segment holds up only the queries that concern it.
 */
public final class Reading implements Tables, AutoCloseable {

  private final Catalog catalog;
  private final Router router;
  private final List<ReadGate> gates;
  private final Duration patience;
  private final Tables tables;
  private final Map<Integer, SegmentView> admissions = new HashMap<>();
  private boolean closed;

  Reading(Catalog catalog, Router router, List<ReadGate> gates, Duration patience) {
    this.catalog = catalog;
    this.router = router;
    this.gates = gates;
    this.patience = patience;
    tables = new ViewTables(catalog, new AllSegments());
  }

  @Override
  public Query query(String table) {
    return tables.query(table);
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    return tables.find(table, key);
  }

  @Override
  public synchronized void close() {
    closed = true;
    admissions.values().forEach(admission -> admission.snapshot().close());
  }

  private synchronized SegmentView segment(int id) {
    if (closed) {
      throw new IllegalStateException("This read has been closed, and its queries with it.");
    }
    return admissions.computeIfAbsent(id, key -> gates.get(key).enter(patience));
  }

  /**
   * Segments hold different partitions, so together they are one view. Each numbers its own tables
   * and columns, and the numbers can differ if one of them missed a version of the dataset.
   */
  private final class AllSegments implements View {

    @Override
    public List<Partition> partitions(int table) {
      String name = catalog.layout(table).table().name();
      return IntStream.range(0, gates.size())
          .mapToObj(Reading.this::segment)
          .flatMap(one -> one.snapshot().partitions(one.catalog().layout(name).id()).stream())
          .map(partition -> new Partition(table, partition.cell()))
          .sorted()
          .toList();
    }

    @Override
    public Layers layers(Partition partition) {
      TableLayout wanted = catalog.layout(partition.table());
      SegmentView owner =
          segment(gates.size() == 1 ? 0 : router.segmentOf(wanted.valueOf(partition)));
      TableLayout stored = owner.catalog().layout(wanted.table().name());
      Layers layers = owner.snapshot().layers(new Partition(stored.id(), partition.cell()));
      if (stored.columnsById().equals(wanted.columnsById())) {
        return layers;
      }
      Layer recoded =
          from -> {
            RowBuilder builder = new RowBuilder(wanted);
            return layers.rows(from).map(entry -> builder.encode(stored.row(entry)));
          };
      return new Layers(List.of(recoded));
    }
  }
}
