package dev.loadline.sql;

import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.view.View;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the stored rows that queries look at, whether or not their conditions then select them.
 */
final class Counting {

  private final AtomicLong rows = new AtomicLong();

  /** The count since it was last asked for. */
  long take() {
    return rows.getAndSet(0);
  }

  Query of(Query query) {
    return query.where(Condition.matching("no row", row -> rows.incrementAndGet() < 0).negate());
  }

  View of(View view) {
    return new View() {
      @Override
      public List<Partition> partitions(int table) {
        return view.partitions(table);
      }

      @Override
      public Layers layers(Partition partition) {
        return view.layers(partition);
      }

      @Override
      public Entry findRow(Partition partition, byte[] key) {
        rows.incrementAndGet();
        return view.findRow(partition, key);
      }
    };
  }

  Tables of(Tables tables) {
    return new Tables() {
      @Override
      public Query query(String table) {
        return of(tables.query(table));
      }

      @Override
      public Optional<Row> find(String table, Object... key) {
        rows.incrementAndGet();
        return tables.find(table, key);
      }
    };
  }
}
