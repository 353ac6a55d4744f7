package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.StatementException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A bound on the heap that held rows take, by an estimate that errs on the high side. */
public final class QueryMemory {

  private static final long RESERVED_AT_ONCE = 64 << 10;

  private final long limit;
  private final AtomicLong reserved = new AtomicLong();

  public QueryMemory(long limit) {
    this.limit = limit;
  }

  Share newShare(Consumer<Share> onClose) {
    return new Share(onClose);
  }

  static long sizeOf(@Nullable Object value) {
    return switch (value) {
      case null -> 0;
      case String text -> 48 + 2L * text.length();
      case BigDecimal number -> number.precision() < 19 ? 40 : 112 + number.precision();
      case LocalDateTime ignored -> 72;
      // As a key, a vector is a list of boxed doubles.
      case double[] vector -> 40 + 32L * vector.length;
      default -> 24;
    };
  }

  /** What one step holds. Any thread may use it. Closing it gives everything back. */
  public final class Share implements AutoCloseable {

    private final Consumer<Share> onClose;
    private long used;
    private long taken;

    private Share(Consumer<Share> onClose) {
      this.onClose = onClose;
    }

    /** The budget of all shares together. */
    public long limit() {
      return limit;
    }

    public synchronized long used() {
      return used;
    }

    /** For what cannot spill: past the budget, the statement fails. */
    public void hold(long bytes) {
      if (!tryHold(bytes)) {
        throw new StatementException(
            "What the statement cannot spill to disk needs more than the %s MB that SQL may hold at once. Narrow it, or give Java more heap."
                .formatted(limit >> 20));
      }
    }

    /**
     * False, with nothing counted, if the budget lacks the bytes. A negative number gives some
     * back.
     */
    public synchronized boolean tryHold(long bytes) {
      long lacking = used + bytes - taken;
      if (lacking > 0 || lacking < -2 * RESERVED_AT_ONCE) {
        long more = lacking + Math.min(RESERVED_AT_ONCE, limit / 64);
        if (reserved.addAndGet(more) > limit && more > 0) {
          reserved.addAndGet(-more);
          return false;
        }
        taken += more;
      }
      used += bytes;
      return true;
    }

    /** Gives everything back, and starts again from nothing. */
    public synchronized void clear() {
      reserved.addAndGet(-taken);
      used = 0;
      taken = 0;
    }

    @Override
    public void close() {
      clear();
      onClose.accept(this);
    }
  }
}
