package dev.loadline.processor.source;

import java.io.IOException;

/**
 * Reads a set of records once more, so that a cell such as {@code 03/04/2026} can be settled by the
 * later cells of its column. It is called from within {@link Records#endRecord}, and only when such
 * a cell comes before any that settles it.
 */
@FunctionalInterface
public interface LookAhead {

  /** Gives all the records from the first on. What {@code records} throws passes through. */
  void readInto(Records records) throws IOException;
}
