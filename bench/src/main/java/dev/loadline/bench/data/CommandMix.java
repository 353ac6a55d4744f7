package dev.loadline.bench.data;

/**
 * What a stream of corrections is like.
 *
 * @param rows of each command
 * @param ids whether each command has an id, which is remembered so that a repeat does not run
 * @param join whether {@link Desks#TOTALS} is kept too
 */
public record CommandMix(int rows, boolean ids, boolean join) {

  public static final CommandMix PLAIN = new CommandMix(Corrections.ROWS_A_COMMAND, false, false);

  /** No commands: each record is one row, and gets no answer. */
  public static final CommandMix BARE_ROWS = new CommandMix(0, false, false);

  public CommandMix withRows(int count) {
    return new CommandMix(count, ids, join);
  }

  public CommandMix withIds() {
    return new CommandMix(rows, true, join);
  }

  public CommandMix withJoin() {
    return new CommandMix(rows, ids, true);
  }
}
