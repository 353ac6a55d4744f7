package dev.loadline.processor.internal.projection;

import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedMap;

/** One operation's events, which can be read once, while their scratch is open. */
final class OperationEvents {
  private final PublishedOperation operation;
  private final Queue<ChangeRun> stretches;
  private long given;

  private OperationEvents(PublishedOperation operation, List<ChangeRun> stretches) {
    this.operation = operation;
    this.stretches = new ArrayDeque<>(stretches);
  }

  /** Empty if the command changed no row that is published. */
  static Optional<OperationEvents> of(
      int segment,
      ChangeToken token,
      JournalEntry.Answer answer,
      Catalog catalog,
      Scratch scratch) {
    List<ChangeRun> changes =
        NetChanges.of(new Migration(catalog, scratch).present(answer.steps()), catalog, scratch)
            .stream()
            .filter(run -> publishes(segment, run.table()))
            .toList();
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    var operation =
        new PublishedOperation(
            segment, token, answer.time(), OutcomeJson.read(answer.outcome()), List.of());
    return Optional.of(new OperationEvents(operation, changes));
  }

  /** Empty if there is no table. Rows are given by their table's id. */
  static Optional<OperationEvents> restating(
      int segment,
      ChangeToken token,
      Instant time,
      SortedMap<Integer, SortedRun> rows,
      Catalog catalog) {
    List<Table> tables = new ArrayList<>();
    List<ChangeRun> stretches = new ArrayList<>();
    rows.forEach(
        (id, run) -> {
          if (publishes(segment, catalog.layout(id))) {
            tables.add(tableOf(catalog.layout(id)));
            stretches.add(ChangeRun.restating(catalog.layout(id), run));
          }
        });
    var operation = new PublishedOperation(segment, token, time, null, List.copyOf(tables));
    return tables.isEmpty()
        ? Optional.empty()
        : Optional.of(new OperationEvents(operation, stretches));
  }

  /** One that was dropped goes by its last name, and publishes nothing more. */
  private static Table tableOf(TableLayout layout) {
    String name = Catalog.labelOf(layout).orElse(null);
    if (name == null) {
      return layout.table();
    }
    Table.Builder dropped = Table.named(name).key(layout.table().key().toArray(String[]::new));
    layout.table().columns().forEach(column -> dropped.column(column.name(), column.type()));
    layout.table().partitionBy().ifPresent(dropped::partitionBy);
    return dropped.build();
  }

  /** Of the copies of a reference table, the first speaks for all. */
  private static boolean publishes(int segment, TableLayout table) {
    return segment == 0 || table.partitionId() >= 0;
  }

  /** The next event. The last is an {@link OperationEnded}. */
  ChangeEvent next(long sequence) {
    long order = given++;
    if (order == 0) {
      return new OperationBegan(operation, sequence);
    }
    for (; !stretches.isEmpty(); stretches.remove()) {
      RowChanged change = stretches.element().next(operation, sequence, order);
      if (change != null) {
        return change;
      }
    }
    return new OperationEnded(operation, sequence, order - 1);
  }
}
