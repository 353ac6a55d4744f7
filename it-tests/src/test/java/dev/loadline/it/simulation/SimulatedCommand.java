package dev.loadline.it.simulation;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A record for the command stream, and what it means.
 *
 * @param days those that it names, or none if it concerns every segment
 * @param failure how it must fail, if it runs
 * @param batch of the file that it reads
 */
record SimulatedCommand(
    String text,
    @Nullable String id,
    List<LocalDate> days,
    Effect effect,
    boolean dryRun,
    @Nullable ErrorCode failure,
    @Nullable String batch) {

  /** The same, but it changes no model. */
  SimulatedCommand tried() {
    return new SimulatedCommand(text, id, days, effect, true, failure, batch);
  }

  sealed interface Effect {}

  /** {@code unchangedSince} is the offset of a token, or -1. */
  record Trades(Predicate<Row> unloads, List<Row> loads, int unchangedSince) implements Effect {
    static final Trades NONE = new Trades(row -> false, List.of(), -1);
  }

  record Books(List<Row> rows) implements Effect {}

  record Sealing(boolean seals) implements Effect {}

  record Restoring(int point) implements Effect {}

  record Replaying() implements Effect {}

  /**
   * A watch's, whose answer depends on the files of the moment. It changes none of the model's
   * tables.
   */
  record Watching() implements Effect {}
}
