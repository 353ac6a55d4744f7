package dev.loadline.store.internal.aggregate;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An aggregate whose state has no fixed size. A group gets an object with its first row. */
public abstract class ObjectAccumulator<S> implements MergeableAccumulator {
  private final List<@Nullable S> states = new ArrayList<>();
  private long bytes;

  /** The state of a group without rows. */
  protected abstract S newState();

  protected abstract void addRow(S state, Vector[] arguments, int row);

  protected abstract byte[] encode(S state);

  /** Adds the later rows of which {@link #encode} made these bytes. */
  protected abstract void addEncoded(S state, ByteBuffer encoded);

  /** Appends the result, and leaves the state as it is. */
  protected abstract void write(S state, Vector out);

  /** It is asked for every row. */
  protected abstract long heapBytesOf(S state);

  /** For a subclass that can take rows out: changes the group's state, and counts its heap anew. */
  protected final void change(int group, Consumer<S> change) {
    S state = states.get(group);
    if (state == null) {
      state = newState();
      states.set(group, state);
    } else {
      bytes -= heapBytesOf(state);
    }
    change.accept(state);
    bytes += heapBytesOf(state);
  }

  @Override
  public final void grow(int groups) {
    states.addAll(Collections.nCopies(Math.max(0, groups - states.size()), null));
  }

  @Override
  public final void add(int[] groups, Vector[] arguments, int rows) {
    for (int i = 0; i < rows; i++) {
      int row = i;
      change(groups[row], state -> addRow(state, arguments, row));
    }
  }

  @Override
  public final void clear(int group) {
    S state = states.set(group, null);
    bytes -= state == null ? 0 : heapBytesOf(state);
  }

  @Override
  public final void result(int group, Vector out) {
    write(Objects.requireNonNullElseGet(states.get(group), this::newState), out);
  }

  /** The bytes travel as the spans of a vector of text, which nobody reads as text. */
  @Override
  public final Vector[] state(int from, int to) {
    Vector encoded = new Vector(ColumnType.STRING, to - from);
    for (S state : states.subList(from, to)) {
      if (state == null) {
        encoded.addNull();
      } else {
        byte[] own = encode(state);
        encoded.text(own, 0, own.length);
      }
    }
    return new Vector[] {encoded};
  }

  @Override
  public final void merge(int[] groups, Vector[] state, int rows) {
    for (int row = 0; row < rows; row++) {
      long span = state[0].values()[row];
      if (!state[0].isNull(row)) {
        ByteBuffer encoded =
            ByteBuffer.wrap(
                state[0].bytes(), Vector.start(span), Vector.end(span) - Vector.start(span));
        change(groups[row], own -> addEncoded(own, encoded));
      }
    }
  }

  @Override
  public final long heapBytes() {
    return 64 + 8L * states.size() + bytes;
  }
}
