package dev.loadline.processor.internal.feed;

import dev.loadline.processor.internal.journal.Place;

/** Where a projection starts, or starts again. */
public sealed interface Origin {

  /** It restates the rows that the segment has when it is next claimed. */
  record Rows() implements Origin {}

  /** It empties the tables, and reads the whole journal. */
  record Empty() implements Origin {}

  /** It reads on from an entry of the commit at this place. */
  record Entry(Place commit, long number) implements Origin {}
}
