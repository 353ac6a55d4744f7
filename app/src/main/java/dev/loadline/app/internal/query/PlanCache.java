package dev.loadline.app.internal.query;

import dev.loadline.sql.internal.query.PreparedQuery;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements that were used last, by their text. They leave sooner if the heap runs short. */
final class PlanCache {

  static final int MOST_STATEMENTS = 128;
  static final int MOST_CHARACTERS = 400_000;

  private final Function<QueryText, PreparedQuery> planner;
  private final LinkedHashMap<QueryText, SoftReference<PreparedQuery>> kept = new LinkedHashMap<>();

  PlanCache(Function<QueryText, PreparedQuery> planner) {
    this.planner = planner;
  }

  /** Planning holds up no other thread. */
  PreparedQuery get(QueryText sql) {
    PreparedQuery query = find(sql);
    if (query == null) {
      query = planner.apply(sql);
      keep(sql, query);
    }
    return query;
  }

  synchronized @Nullable PreparedQuery find(QueryText sql) {
    SoftReference<PreparedQuery> found = kept.get(sql);
    if (found == null) {
      return null;
    }
    kept.putLast(sql, found);
    return found.get();
  }

  private synchronized void keep(QueryText sql, PreparedQuery query) {
    kept.putLast(sql, new SoftReference<>(query));
    while (kept.size() > MOST_STATEMENTS
        || kept.keySet().stream().mapToLong(text -> text.sql().length()).sum() > MOST_CHARACTERS) {
      kept.pollFirstEntry();
    }
  }
}
