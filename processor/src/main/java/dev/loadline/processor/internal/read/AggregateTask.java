package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.DistantRows;
import dev.loadline.store.internal.query.QueryGrouping;
import dev.loadline.store.internal.query.StoredRows;
import dev.loadline.store.internal.query.Summarizer;
import dev.loadline.store.internal.type.Aggregation;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A {@link Query#aggregate}, as the task of a {@link SummaryQuery}. The summary is the groups'
 * states.
 */
record AggregateTask(List<String> groupBy, List<Aggregation> aggregates) {

  /** Has the owners group their rows, until one declines, and groups the others here. */
  List<Row> run(TableLayout layout, List<DistantRows.Share> shares) {
    QueryGrouping grouping = new QueryGrouping(layout, groupBy, aggregates);
    byte[] task = BinaryFields.encode(this::write);
    boolean asks = true;
    for (DistantRows.Share share : shares) {
      DistantRows.Owner owner = asks ? share.owner() : null;
      Optional<List<List<Batch>>> summary =
          owner == null ? Optional.empty() : owner.summarize(task);
      asks &= owner == null || summary.isPresent();
      summary.ifPresentOrElse(
          lists -> lists.getFirst().forEach(grouping::merge),
          () -> Batches.concat(((StoredRows) share.rows()).parts()).forEach(grouping::add));
    }
    return grouping.rows();
  }

  /** The owner's {@link Summarizer}. */
  static Optional<List<List<Batch>>> summarize(byte[] bytes, Query rows) {
    AggregateTask task = BinaryFields.decode(bytes, AggregateTask::read);
    StoredRows stored = (StoredRows) rows;
    QueryGrouping grouping = new QueryGrouping(stored.layout(), task.groupBy, task.aggregates);
    Batches batches = Batches.concat(stored.parts());
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      grouping.add(batch);
      if (grouping.bytes() > Summarizer.MOST_BYTES) {
        return Optional.empty();
      }
    }
    List<Batch> states = new ArrayList<>();
    grouping.states().forEach(states::add);
    return Optional.of(List.of(states));
  }

  private void write(DataOutputStream out) throws IOException {
    ListCodec.write(out, groupBy, column -> BinaryFields.writeText(out, column));
    ListCodec.write(
        out,
        aggregates,
        aggregate -> {
          BinaryFields.writeText(out, aggregate.function().name());
          BinaryFields.writeText(out, aggregate.column());
          BinaryFields.writeText(out, aggregate.name());
        });
  }

  private static AggregateTask read(DataInputStream in) throws IOException {
    return new AggregateTask(
        ListCodec.read(in, BinaryFields::readText),
        ListCodec.read(
            in,
            item ->
                new Aggregation(
                    BinaryFields.readConstant(item, Aggregation.Function.values()),
                    BinaryFields.readText(item),
                    BinaryFields.readText(item))));
  }
}
