package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges cursors by key. Entries with equal keys come in the order of their cursors. */
public final class Merge implements Entries {

  /** A binary heap, whose first head is the next. */
  private final Head[] heads;

  private int size;

  private Merge(List<Entries> cursors) {
    List<Head> begun = new ArrayList<>(cursors.size());
    for (int i = 0; i < cursors.size(); i++) {
      Entry first = cursors.get(i).next();
      if (first != null) {
        begun.add(new Head(cursors.get(i), i, first));
      }
    }
    begun.sort(null);
    heads = begun.toArray(new Head[0]);
    size = heads.length;
  }

  public static Entries all(List<Entries> cursors) {
    return cursors.size() == 1 ? cursors.getFirst() : new Merge(cursors);
  }

  /** Gives only the last cursor's entry for each key. No cursor may repeat a key. */
  static Entries newestOfEachKey(List<Entries> oldestFirst) {
    if (oldestFirst.size() == 1) {
      return oldestFirst.getFirst();
    }
    Merge merge = new Merge(oldestFirst);
    return () -> {
      Entry entry = merge.next();
      while (entry != null && merge.size > 0 && merge.heads[0].entry.sameKeyAs(entry)) {
        entry = merge.next();
      }
      return entry;
    };
  }

  @Override
  public @Nullable Entry next() {
    if (size == 0) {
      return null;
    }
    Head head = heads[0];
    Entry result = head.entry;
    Entry following = head.cursor.next();
    if (following == null) {
      head = heads[--size];
    } else {
      head.entry = following;
    }
    sink(head);
    return result;
  }

  /** Puts the head in the first one's place, and lets it down. A queue would do twice the work. */
  private void sink(Head head) {
    int place = 0;
    for (int child = 1; child < size; place = child, child = 2 * place + 1) {
      if (child + 1 < size && heads[child + 1].compareTo(heads[child]) < 0) {
        child++;
      }
      if (head.compareTo(heads[child]) < 0) {
        break;
      }
      heads[place] = heads[child];
    }
    heads[place] = head;
  }

  private static final class Head implements Comparable<Head> {

    private final Entries cursor;
    private final int rank;
    private Entry entry;

    Head(Entries cursor, int rank, Entry entry) {
      this.cursor = cursor;
      this.rank = rank;
      this.entry = entry;
    }

    @Override
    public int compareTo(Head other) {
      int byKey = entry.compareKey(other.entry);
      return byKey != 0 ? byKey : Integer.compare(rank, other.rank);
    }
  }
}
