package dev.loadline.processor.internal.ingest;

import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import java.util.Optional;

/**
 * The tables that a channel may consult: no stale one, whose values would outlast its repair, and
 * none whose rows for the scope lie in other segments.
 */
record CurrentTables(Tables all, FetchContext fetch) implements Tables {

  @Override
  public Query query(String table) {
    requireCurrent(table);
    return all.query(table);
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    requireCurrent(table);
    return all.find(table, key);
  }

  private void requireCurrent(String table) {
    if (fetch.dataset().tables().containsKey(table)
        && !fetch.request().seesAllOf(table, fetch.dataset())) {
      throw new IllegalStateException(
          "A channel can look up the partitioned table %s only if the scope names exactly one %s, since its rows lie in %s segments."
              .formatted(
                  table,
                  fetch.dataset().routingColumn().orElseThrow().name(),
                  fetch.dataset().segments()));
    }
    Optional<String> refusal = fetch.staleness().refusalOf(table);
    if (refusal.isPresent()) {
      throw new IllegalStateException(
          "Table %s is out of date and cannot be read, since %s".formatted(table, refusal.get()));
    }
  }
}
