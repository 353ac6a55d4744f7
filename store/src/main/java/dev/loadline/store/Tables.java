package dev.loadline.store;

import java.util.Optional;

/** Reads tables by name. */
public interface Tables {

  Query query(String table);

  /** The row with these key values, given in the key's order. */
  Optional<Row> find(String table, Object... key);
}
