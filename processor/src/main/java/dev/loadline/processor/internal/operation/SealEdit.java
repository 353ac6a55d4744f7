package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.ArrayList;
import java.util.List;

/** Changes to a segment's seals, which become a step of an operation. */
public final class SealEdit {
  private final StoreTransaction edits;
  private final TableLayout table;
  private final List<Outcome.Step> listed = new ArrayList<>();

  /** It leaves {@code base} as it is. */
  public SealEdit(StoreTransaction base) {
    edits = base.nested();
    table = base.catalog().layout(Seal.TABLE.name());
  }

  /** The step that keeps the seals on their rows when columns are renamed or widened. */
  public static Step followingEdits(Definition dataset, StoreTransaction base) {
    SealEdit edit = new SealEdit(base);
    List<Seal> seals = Seal.allIn(edit.edits.before());
    seals.forEach(edit::remove);
    seals.forEach(seal -> seal.under(dataset).forEach(edit::add));
    return edit.step();
  }

  public void add(Seal seal) {
    edits.upsert(table, seal.row());
    listed.add(new Outcome.Step("seal", seal.name(), 0));
  }

  public void remove(Seal seal) {
    edits.delete(table, seal.column(), seal.value());
    listed.add(new Outcome.Step("unseal", seal.name(), 0));
  }

  /** What the outcome says of it. */
  public List<Outcome.Step> listed() {
    return listed;
  }

  public Step step() {
    return new Step(
        Step.Kind.SEAL,
        "",
        List.of(),
        edits.netChanges().stream().map(change -> new Step.Applied(change, null)).toList());
  }
}
