package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.Storage.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists folders a few entries at a time, so that a large one holds nothing else up. */
final class FolderWalk implements AutoCloseable {
  /** What is done with each find. */
  interface Visitor {
    /** Called before the folder is listed. */
    void entering(Path folder);

    void visit(Entry entry, FolderWalk walk);

    void failed(Path folder, IOException cause);
  }

  /** Opening a folder is about as much work as looking at so many entries. */
  private static final int FOLDER_WORK = 8;

  private record Open(Path folder, Stream<Entry> stream) {}

  private final Visitor visitor;
  private final SequencedSet<Path> ahead = new LinkedHashSet<>();
  private Iterator<Entry> entries = Collections.emptyIterator();
  private @Nullable Open open;

  FolderWalk(Visitor visitor) {
    this.visitor = visitor;
  }

  void add(Path folder) {
    ahead.add(folder);
  }

  boolean isDone() {
    return open == null && ahead.isEmpty();
  }

  /** Returns the work that it did, counted in entries. */
  int advance(int mostWork) {
    int work = 0;
    while (work < mostWork && !isDone()) {
      if (open == null) {
        enter(ahead.removeFirst());
        work += FOLDER_WORK;
      } else {
        visitNext(open.folder);
        work++;
      }
    }
    return work;
  }

  /** Closes the folder that it is in. */
  @Override
  public void close() {
    Open last = open;
    open = null;
    if (last != null) {
      try {
        last.stream.close();
      } catch (UncheckedIOException e) {
        visitor.failed(last.folder, Objects.requireNonNull(e.getCause()));
      }
    }
  }

  /** The listing stays open between steps, until {@link #close}. */
  private void enter(Path folder) {
    visitor.entering(folder);
    try {
      open = new Open(folder, Storage.of(folder).scan(folder));
      entries = open.stream.iterator();
    } catch (IOException e) {
      visitor.failed(folder, e);
    }
  }

  private void visitNext(Path folder) {
    try {
      if (entries.hasNext()) {
        visitor.visit(entries.next(), this);
        return;
      }
    } catch (UncheckedIOException e) {
      visitor.failed(folder, Objects.requireNonNull(e.getCause()));
    }
    close();
  }
}
