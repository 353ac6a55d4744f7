package dev.loadline.processor.source;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.store.ColumnType;
import java.util.List;
import java.util.Set;

/** One operation's request to a source. Use it on the calling thread, until the fetch returns. */
public interface Fetch {

  String topic();

  OperationContext operation();

  /** The files that the command names; empty when it names none. */
  List<String> files();

  /** Whether the topic may have no data for a scope. */
  boolean optional();

  /**
   * The source names that the topic mentions: its columns, and what it renames or reads. It tells a
   * source of nested records which paths to offer.
   */
  default Set<String> askedFields() {
    return Set.of();
  }

  /** The type of one of the source's placeholders. */
  ColumnType typeOf(String placeholder);

  /**
   * Has the check run after the operation's last step, when it can still fail the operation by
   * throwing. A fetch that no commit follows runs it at once.
   */
  default void beforeCommit(Runnable check) {
    check.run();
  }

  /** Tells how many of the bytes that this fetch will read have been read. It is cheap. */
  default void progress(long bytesRead, long totalBytes) {}

  /**
   * Has the action run, on any thread, if the operation gives up on this fetch. It is for waking a
   * source that waits, and must neither block nor throw. It may also run after the fetch's end.
   */
  default void onCancel(Runnable action) {}

  /** Starts a set of records, once the one before it has ended. */
  Records open(Header header);

  /** Starts a set of records that is no file. */
  default Records open(String... fields) {
    return open(Header.of(List.of(fields)));
  }
}
