package dev.loadline.it.simulation;

/** What a run can break: the six promises of docs/guarantees.md, and progress. */
enum Promise {
  ATOMIC,
  EXACTLY_ONCE,
  STORE_IS_THE_FOLD,
  TOKENS_MOVE_BY_TRIGGER,
  READ_YOUR_OUTCOME,
  NEVER_SILENT,
  /** Once the faults stop, every command is answered and every copy catches up. */
  PROGRESS
}
