package dev.loadline.processor.internal.dataset.builtin;

import java.util.List;

/**
 * The context of a {@code REBUILD} that follows the lifting of seals. Only the rows with these
 * values can be out of date, so a trigger need not derive the others again.
 */
public interface Unsealing {
  String column();

  /** In the column's type. */
  List<Object> values();
}
