package dev.loadline.app.internal.query;

import dev.loadline.store.ColumnType;
import java.util.Map;

/**
 * All that a plan depends on.
 *
 * @param declared the types that the caller gives to parameters, which count from 0
 */
public record QueryText(String sql, Map<Integer, ColumnType> declared) {

  public QueryText(String sql) {
    this(sql, Map.of());
  }
}
