package dev.loadline.processor.internal.feed;

import dev.loadline.processor.internal.journal.Place;
import dev.loadline.processor.projection.ChangeToken;

/**
 * All that a reader of the feed needs to go on from between two operations.
 *
 * @param commit the journal's place before the commit that holds the token's next entry
 * @param sequence of the last event before it
 * @param published the token of the last operation before it that had events, since the last reset
 */
public record Bookmark(ChangeToken token, Place commit, long sequence, ChangeToken published) {
  /** Before an entry of the commit at the place, with no event counted. */
  public static Bookmark at(Place commit, long entry) {
    return new Bookmark(new ChangeToken(0, entry), commit, 0, ChangeToken.START);
  }

  Bookmark readingAt(Place other) {
    return new Bookmark(token, other, sequence, published);
  }
}
