package dev.loadline.sql.internal.expression;

import dev.loadline.store.Condition;

/**
 * What the store can select of the rows that an expression picks.
 *
 * @param rows at least those rows
 * @param exact whether they are no more
 */
record Cover(Condition rows, boolean exact) {

  static final Cover ALL = exactly(Condition.all());
  static final Cover NONE = exactly(Condition.none());
  static final Cover UNKNOWN = new Cover(Condition.all(), false);

  static Cover exactly(Condition rows) {
    return new Cover(rows, true);
  }

  Cover and(Cover other) {
    return equals(NONE) || other.equals(NONE)
        ? NONE
        : new Cover(rows.and(other.rows), exact && other.exact);
  }

  Cover or(Cover other) {
    if (equals(ALL) || other.equals(NONE)) {
      return this;
    }
    if (equals(NONE) || other.equals(ALL)) {
      return other;
    }
    return equals(UNKNOWN) || other.equals(UNKNOWN)
        ? UNKNOWN
        : new Cover(rows.or(other.rows), exact && other.exact);
  }
}
