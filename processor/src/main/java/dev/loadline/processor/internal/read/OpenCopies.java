package dev.loadline.processor.internal.read;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The copies of segments that one read has open. Those whose rows it reads have all committed the
 * same joint commands, so that it sees each of those whole or not at all. Thread-safe.
 */
public final class OpenCopies implements AutoCloseable {

  /** A segment that is behind has voted, so it is about to commit. */
  private static final Duration PAUSE = Duration.ofMillis(2);

  private static final JointCommitsQuery JOINT_COMMITS = new JointCommitsQuery();

  private final IntFunction<SegmentCopy> opener;
  private final int segments;
  private final Map<Integer, SegmentCopy> opened = new HashMap<>();
  private final SequencedMap<Integer, SegmentCopy> read = new LinkedHashMap<>();
  private final List<SegmentCopy> outdated = new ArrayList<>();
  private long pausesLeft;
  private boolean closed;

  OpenCopies(IntFunction<SegmentCopy> opener, int segments, Duration patience) {
    this.opener = opener;
    this.segments = segments;
    pausesLeft = TimeUnit.MILLISECONDS.convert(patience) / PAUSE.toMillis();
  }

  /** For what the segment keeps beside its rows. */
  synchronized SegmentCopy any(int segment) {
    if (closed) {
      throw new IllegalStateException("This read has been closed, and its queries with it.");
    }
    return opened.computeIfAbsent(segment, opener::apply);
  }

  synchronized SegmentCopy forRows(int segment) {
    SegmentCopy copy = any(segment);
    if (!read.containsKey(segment)) {
      if (!read.isEmpty()) {
        long wanted = read.firstEntry().getValue().ask(JOINT_COMMITS);
        if (catchUp(segment, wanted) > wanted) {
          throw SegmentUnavailableException.aheadOfRead(segment);
        }
        copy = any(segment);
      }
      read.put(segment, copy);
    }
    return copy;
  }

  /** Opens all for their rows. While none has been read, they may all move on to the newest. */
  synchronized void openAll() {
    if (read.isEmpty() && segments > 1) {
      long newest = 0;
      for (int segment = 0, equal = 0; equal < segments; segment = (segment + 1) % segments) {
        long reached = catchUp(segment, newest);
        equal = reached == newest ? equal + 1 : 1;
        newest = reached;
      }
      IntStream.range(0, segments).forEach(segment -> read.put(segment, any(segment)));
    }
  }

  /** The segment whose copy of the reference tables this read sees. */
  synchronized int holderOfReferenceRows() {
    return read.isEmpty() ? 0 : read.firstEntry().getKey();
  }

  synchronized SortedMap<Integer, SegmentCopy> opened() {
    return new TreeMap<>(opened);
  }

  @Override
  public synchronized void close() {
    closed = true;
    opened.values().forEach(SegmentCopy::close);
    outdated.forEach(SegmentCopy::close);
  }

  /** Opens the segment anew until it has so many joint commits or more, and says how many. */
  private long catchUp(int segment, long wanted) {
    long reached = any(segment).ask(JOINT_COMMITS);
    for (boolean first = true; reached < wanted; first = false) {
      if (pausesLeft-- <= 0 || Thread.currentThread().isInterrupted()) {
        throw new SegmentUnavailableException(
            segment,
            "it has yet to commit a command that other segments have, and a read never sees a part of one. See loadline status.");
      }
      SegmentCopy behind = Objects.requireNonNull(opened.remove(segment));
      if (first) {
        outdated.add(behind);
      } else {
        behind.close();
        LockSupport.parkNanos(PAUSE.toNanos());
      }
      reached = any(segment).ask(JOINT_COMMITS);
    }
    return reached;
  }
}
