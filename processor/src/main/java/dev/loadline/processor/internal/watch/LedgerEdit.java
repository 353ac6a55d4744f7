package dev.loadline.processor.internal.watch;

import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.watch.ledger.FolderStamp;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import dev.loadline.processor.internal.watch.ledger.WatchScope;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Changes to one watch's {@link Ledger}, which become a step of an operation. */
final class LedgerEdit {
  private final StoreTransaction edits;
  private final String watch;

  /** It leaves {@code base} as it is. */
  LedgerEdit(StoreTransaction base, String watch) {
    this.edits = base.nested();
    this.watch = watch;
  }

  void put(Ledger.State state) {
    put(Ledger.WATCHES, watch, state.started(), state.archiving(), state.paused(), state.resumes());
  }

  void put(WatchScope scope, Ledger.Version version) {
    put(Ledger.SCOPES, watch, scope.key(), version.number(), version.ended());
  }

  void put(WatchScope scope, String topic, String file, Ledger.Entry entry) {
    FileStamp stamp = entry.stamp();
    put(
        Ledger.FILES,
        watch,
        scope.key(),
        topic,
        file,
        stamp.size(),
        stamp.modified(),
        stamp.changed(),
        stamp.inode(),
        entry.checksum(),
        entry.loaded());
  }

  void put(String topic, FolderStamp folder) {
    FileStamp stamp = new FileStamp(0, 0, 0, folder.inode());
    put(Ledger.FOLDERS, topic, "", new Ledger.Entry(stamp, folder.mountPoint(), false));
  }

  void remove(WatchScope scope, String topic, String file) {
    edits.delete(edits.catalog().layout(Ledger.FILES.name()), watch, scope.key(), topic, file);
  }

  /** Files each scope's rows under the name that the function gives it. */
  void refile(UnaryOperator<String> names) {
    for (Table table : List.of(Ledger.SCOPES, Ledger.FILES)) {
      TableLayout layout = edits.catalog().layout(table.name());
      for (Row row : edits.before().query(table.name()).where("Watch", watch)) {
        edits.delete(layout, table.key().stream().map(row::get).toArray());
        edits.upsert(layout, row.with("Scope", names.apply(row.getString("Scope"))));
      }
    }
  }

  Step step() {
    return Step.ledger(watch, edits.netChanges());
  }

  private void put(Table table, Object... cells) {
    Map<String, Object> row = new HashMap<>();
    for (int i = 0; i < cells.length; i++) {
      row.put(table.columns().get(i).name(), cells[i]);
    }
    edits.upsert(edits.catalog().layout(table.name()), Row.from(row));
  }
}
