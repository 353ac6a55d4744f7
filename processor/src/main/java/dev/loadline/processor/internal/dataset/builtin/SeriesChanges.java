package dev.loadline.processor.internal.dataset.builtin;

import dev.loadline.store.internal.transaction.TableChange;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a series of consecutive commands will do to the tables if all succeed. A built-in trigger
 * may follow all of it when the first one fires it, and keep each later one's share until its turn.
 */
public interface SeriesChanges {

  /** An operation's context that may belong to a series. */
  interface Carrier {
    @Nullable SeriesChanges series();
  }

  /** A trigger's work on the whole series. */
  interface Follower {
    /**
     * So many of the commands have stayed, and the rest will not run as part of it. After a fault
     * of the machine, this is never called.
     */
    void end(int stayed);
  }

  /** How many commands it has. */
  int size();

  /** The running command's number, from 0. */
  int current();

  /** The one of these tables that it changes, if it is only one, and only by the commands' rows. */
  Optional<String> onlyChangedAmong(Collection<String> tables);

  /**
   * The rows that differ, each with its command's number in one more column. Only while the first
   * command runs.
   */
  TableChange.ByRows rowsOf(String table);

  /** By the trigger's name. */
  Map<String, Follower> followers();
}
