package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges cursors by key. Entries with equal keys come in the order of their cursors. */
public final class Merge implements Entries {

  private final PriorityQueue<Head> waiting = new PriorityQueue<>();

  // Kept out of the queue, since one cursor often leads for long.
  private @Nullable Head leader;

  private Merge(List<Entries> cursors) {
    for (int i = 0; i < cursors.size(); i++) {
      Entry first = cursors.get(i).next();
      if (first != null) {
        waiting.add(new Head(cursors.get(i), i, first));
      }
    }
    leader = waiting.poll();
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
      while (entry != null && merge.leader != null && merge.leader.entry.compareKey(entry) == 0) {
        entry = merge.next();
      }
      return entry;
    };
  }

  @Override
  public @Nullable Entry next() {
    Head head = leader;
    if (head == null) {
      return null;
    }
    Entry result = head.entry;
    Entry following = head.cursor.next();
    if (following == null) {
      leader = waiting.poll();
      return result;
    }
    head.entry = following;
    Head rival = waiting.peek();
    if (rival != null && rival.compareTo(head) < 0) {
      leader = waiting.poll();
      waiting.add(head);
    }
    return result;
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
