package dev.loadline.sql;

import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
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
