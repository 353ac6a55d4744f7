package dev.loadline.store.internal.parallel;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares consecutive parts out among threads, with few cuts. A thread goes on with the next part
 * for as long as nobody has taken it, and then starts a new state in the middle of the longest
 * stretch that is left. So merging the states in order gives what one thread would have made.
 */
public final class PartFold<S> {
  private static final int SHORTEST_SHARE = 4;

  private final List<Batches> parts;
  private final Supplier<S> newState;
  private final BiConsumer<S, Batch> add;
  private final BitSet taken = new BitSet();

  /** By their first parts. */
  private final Map<Integer, S> states = new TreeMap<>();

  /** The first part that has failed. Those after it no longer matter. */
  private volatile int end;

  private int workers;
  private @Nullable Throwable failure;

  public PartFold(List<Batches> parts, Supplier<S> newState, BiConsumer<S, Batch> add) {
    this.parts = parts;
    this.newState = newState;
    this.add = add;
    end = parts.size();
  }

  /** One thread's share. Any number may call it at once. */
  public void work() {
    synchronized (this) {
      workers++;
    }
    for (int part = start(); part >= 0; part = start()) {
      try {
        S state = newState.get();
        synchronized (this) {
          states.put(part, state);
        }
        do {
          Batches rows = parts.get(part);
          for (Batch batch; part < end && (batch = rows.next()) != null; ) {
            add.accept(state, batch);
          }
        } while (take(++part));
      } catch (RuntimeException | Error thrown) {
        fail(part, thrown);
      }
    }
  }

  /** Once all work has ended: at least one state, or the failure that comes first in the rows. */
  public synchronized List<S> states() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException thrown) {
      throw thrown;
    }
    return states.isEmpty() ? List.of(newState.get()) : List.copyOf(states.values());
  }

  private synchronized int start() {
    int best = -1;
    int longest = 0;
    for (int from = taken.nextClearBit(0); from < end; ) {
      int next = taken.nextSetBit(from);
      int to = next < 0 ? end : Math.min(next, end);
      if (to - from > longest) {
        longest = to - from;
        best = from == 0 ? 0 : from + longest / 2;
      }
      from = taken.nextClearBit(to);
    }
    // Whoever has the part before a short stretch will soon have done it, and a state has to be
    // merged.
    return (best == 0 || longest > parts.size() / (SHORTEST_SHARE * workers)) && take(best)
        ? best
        : -1;
  }

  private synchronized boolean take(int part) {
    boolean free = part < end && !taken.get(part);
    if (free) {
      taken.set(part);
    }
    return free;
  }

  private synchronized void fail(int part, Throwable thrown) {
    if (part < end) {
      end = part;
      failure = thrown;
    }
  }
}
