package dev.loadline.processor.internal.dataset.builtin;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one segment's built-in triggers keep between commands. All of it can be derived from the
 * tables, so none is journalled, and any may be dropped. It follows the tables as the last {@link
 * #keep kept} operation left them. Only the segment's thread uses it.
 */
public final class TriggerMemory {
  /** A part that is kept or dropped as one. */
  public interface Page {
    long heapBytes();
  }

  private record Held(Page page, long bytes) {}

  private static final int BYTES_PER_PAGE = 256;

  private final long mostBytes;

  /** The one that was used longest ago comes first. */
  private final Map<Object, Held> pages = new LinkedHashMap<>(16, 0.75f, true);

  private final List<Runnable> undoings = new ArrayList<>();
  private long bytes;
  private long nextSequence = -1;

  public TriggerMemory(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** One segment's share of an eighth of the heap. */
  public static TriggerMemory shareOf(int segments) {
    return new TriggerMemory(Runtime.getRuntime().maxMemory() / 8 / segments);
  }

  /**
   * Comes before each command, and undoes what was not kept.
   *
   * @param sequence its place in the journal. If that does not follow on, a commit was dropped
   */
  public void begin(long sequence) {
    if (sequence != nextSequence) {
      forget();
    }
    nextSequence = -1;
    while (!undoings.isEmpty()) {
      undoings.removeLast().run();
    }
    nextSequence = sequence + 1;
  }

  /** The operation's changes stay. */
  public void keep() {
    undoings.clear();
  }

  /** For when the tables change and the triggers do not see it. */
  public void forget() {
    pages.clear();
    undoings.clear();
    bytes = 0;
  }

  /** A page that is larger is not held. */
  public long mostBytes() {
    return mostBytes;
  }

  public @Nullable Page get(Object name) {
    Held held = pages.get(name);
    return held == null ? null : held.page;
  }

  /** Holds a page that has the running operation's changes, and drops it if those do not stay. */
  public void put(Object name, Page page) {
    put(name, page, () -> drop(name));
  }

  /** The same, with a way to take the changes back. That may drop the page, and must not fail. */
  public void put(Object name, Page page, Runnable undo) {
    drop(name);
    long size = BYTES_PER_PAGE + page.heapBytes();
    if (size > mostBytes) {
      return;
    }
    for (Iterator<Held> oldest = pages.values().iterator(); bytes + size > mostBytes; ) {
      bytes -= oldest.next().bytes;
      oldest.remove();
    }
    pages.put(name, new Held(page, size));
    bytes += size;
    undoings.add(undo);
  }

  public void drop(Object name) {
    Held held = pages.remove(name);
    bytes -= held == null ? 0 : held.bytes;
  }

  public void dropAll(Predicate<Object> names) {
    pages.keySet().stream().filter(names).toList().forEach(this::drop);
  }
}
