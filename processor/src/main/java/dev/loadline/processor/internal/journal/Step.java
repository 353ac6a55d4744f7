package dev.loadline.processor.internal.journal;

import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one topic or trigger did. A load has every row that was delivered, changed or not, so that a
 * replay can run other triggers on them. A trigger's step has its net changes.
 */
public record Step(Kind kind, String name, List<Unloading> conditions, List<Applied> changes) {

  /** Changes to the hidden tables of a watch, or of a topic that reads a log. */
  public static Step ledger(String name, List<Change> changes) {
    return new Step(
        Kind.LEDGER,
        name,
        List.of(),
        changes.stream().map(change -> new Applied(change, null)).toList());
  }

  /** The kinds of step, with the bytes that stand for them in the journal. */
  public enum Kind {
    UNLOAD('U'),
    LOAD('L'),
    TRIGGER('T'),
    /** The rows that a restore put back. To a later replay it is a topic's step. */
    RESTORE('R'),
    /** The difference that a replay made. To a later replay it is nothing. */
    REPLAY('P'),
    /**
     * What a watch or a log's topic has loaded, or its pause. Neither replay nor restore takes it
     * back.
     */
    LEDGER('W'),
    /** Seals that were set or lifted. A replay follows them, and a restore leaves them. */
    SEAL('S'),
    /** The rows that a dry run would have written, with those that would have gone. */
    DRY_RUN('D'),

    /** It changes nothing, and says that the operation commits in all segments. */
    JOINT('J'),
    /** The rows of tables that a schema has given new ids. To a replay and a feed it is nothing. */
    MIGRATE('M');

    final char code;

    Kind(char code) {
      this.code = code;
    }
  }

  /** The condition, in {@link ConditionJson}, by which an unload chose a table's rows. */
  public record Unloading(int table, String condition) {}

  /**
   * One change.
   *
   * @param oldRows the rows that it overwrote or removed, for a table that publishes its changes
   */
  public record Applied(Change change, @Nullable SortedRun oldRows) {}
}
