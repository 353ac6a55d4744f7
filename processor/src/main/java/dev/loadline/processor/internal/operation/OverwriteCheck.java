package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyLookup;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fails a write that would take a stored row from outside the command's scope, which can be where
 * the key lacks a column that the scope or an unload condition has. A LOAD may move such a row into
 * its scope, but not delete it. A REPLACE may do neither.
 */
record OverwriteCheck(Request request, StoreTransaction transaction, List<Removal> removals) {

  /** For a write that is not applied yet. */
  void check(Topic topic, Change.Write write) {
    boolean replaces = request.command().operation().unloads();
    if (!replaces && write.entries().deletions() == 0) {
      return;
    }
    TableLayout layout = transaction.catalog().layout(write.partition().table());
    Table table = layout.table();
    List<Removal> all =
        removals.stream().filter(r -> r.channel().table().equals(table.name())).toList();
    List<Removal> own =
        all.stream().filter(r -> r.topic().equals(topic) && r.isNarrowed()).toList();
    List<String> others =
        table.columnNames().stream().filter(c -> !table.key().contains(c)).toList();
    Condition scope = request.scope().condition(others);
    if (scope.equals(Condition.all()) && own.isEmpty()) {
      return;
    }
    Partition partition = write.partition();
    Layers present = transaction.view().layers(partition);
    if (present.oldestFirst().isEmpty()) {
      return;
    }
    Filter inScope = new Filter(layout, scope);
    Predicate<Entry> isOwn = selectedByAny(own, layout, partition);
    Predicate<Entry> wasRemoved = selectedByAny(all, layout, partition);
    Entries entries =
        Entries.of(
            suspects(write, layout, present, own.isEmpty() ? inScope : null), layout.keySize());
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      Entry stored = present.findRow(entry.key());
      if (stored == null) {
        continue;
      }
      if (!inScope.matches(partition, stored)) {
        Row row = layout.row(stored);
        String has =
            describe(row, others.stream().filter(request.scope().keys()::contains).toList());
        throw failure(
            topic,
            table,
            row,
            entry,
            "It has %s, but the scope is %s".formatted(has, request.scope()));
      }
      if (!entry.deleted() && isOwn.test(entry)) {
        // A row that an earlier topic of this operation wrote may be overwritten.
        Entry before = transaction.base().findRow(partition, entry.key());
        if (before != null && !wasRemoved.test(before)) {
          throw failure(
              topic, table, layout.row(stored), entry, "The channel's unload does not select it");
        }
      }
    }
  }

  /**
   * The written rows that take a stored one and so need a look of their own.
   *
   * @param harmless selects stored rows that may surely be taken; null if there is no telling
   */
  private Batches suspects(
      Change.Write write, TableLayout layout, Layers present, @Nullable Filter harmless) {
    BlockSchema schema = BlockSchema.of(layout);
    boolean replaces = request.command().operation().unloads();
    return write
        .entries()
        .batches(schema, KeyRange.ALL)
        .batches()
        .map(written -> replaces ? written : written.filter(written::isDeleted))
        .map(
            written -> {
              BitSet suspect = new BitSet();
              Batches parts = KeyLookup.rowsOf(present, schema, written);
              int from = 0;
              for (Batch stored = parts.next(); stored != null; stored = parts.next()) {
                if (harmless == null
                    || harmless.matching(stored).size() < stored.withoutDeletions().size()) {
                  for (int row = 0; row < stored.size(); row++) {
                    suspect.set(from + row, !stored.isDeleted(row));
                  }
                }
                from += stored.size();
              }
              return written.filter(suspect::get);
            });
  }

  private static Predicate<Entry> selectedByAny(
      List<Removal> removals, TableLayout layout, Partition partition) {
    List<Filter> filters = removals.stream().map(r -> new Filter(layout, r.condition())).toList();
    return row -> filters.stream().anyMatch(filter -> filter.matches(partition, row));
  }

  private static String describe(Row row, List<String> columns) {
    return new TableSlice(row, columns).toString();
  }

  private static LoadException failure(
      Topic topic, Table table, Row stored, Entry entry, String because) {
    return new LoadException(
        ErrorCode.OUT_OF_SCOPE,
        "Topic %s would %s the stored row %s of %s. %s. Nothing was changed. Correct the source's key, or %s."
            .formatted(
                topic.name(),
                entry.deleted() ? "delete" : "overwrite",
                describe(stored, table.key()),
                table,
                because,
                entry.deleted() ? "widen the scope" : "move the row with a LOAD"));
  }
}
