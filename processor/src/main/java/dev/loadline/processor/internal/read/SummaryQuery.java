package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchCodec;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.query.Summarizer;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What do the matching rows of a partition come to, by a task for a {@link Summarizer}? It is
 * declined for a partition that is too large to go through while the asker waits in silence.
 *
 * <pre>
 * answer: [is given:1][lists: [batches: [{@link BatchCodec}:bytes]...]...]
 * </pre>
 *
 * @param kind {@link #OF_SQL} or {@link #OF_JAVA}
 * @param summarizer the owner's, once the question is there
 */
@SuppressWarnings("ArrayRecordComponent")
record SummaryQuery(
    String kind, Partition partition, Condition condition, byte[] task, Summarizer summarizer)
    implements SegmentQuery<Optional<List<List<Batch>>>> {
  static final String OF_SQL = "sql summary";
  static final String OF_JAVA = "aggregate";

  private static final long MOST_ROWS = 100_000_000;

  /** For the asker. */
  SummaryQuery(String kind, Partition partition, Condition condition, byte[] task) {
    this(kind, partition, condition, task, (any, tables, rows) -> Optional.empty());
  }

  static SummaryQuery read(DataInputStream in, Catalog catalog, String kind, Summarizer summarizer)
      throws IOException {
    Partition partition = new Partition(in.readInt(), BinaryFields.readBytes(in));
    TableLayout layout = catalog.layout(partition.table());
    ConditionCodec codec = new ConditionCodec(layout);
    Condition condition = codec.read(in);
    Optional<String> column = layout.table().partitionBy();
    if (column.isPresent()) {
      condition =
          condition.and(
              Condition.equal(column.get(), codec.valueIn(partition.cell(), layout.partitionId())));
    }
    return new SummaryQuery(kind, partition, condition, BinaryFields.readBytes(in), summarizer);
  }

  @Override
  public Optional<List<List<Batch>>> answer(Snapshot snapshot, Catalog catalog) {
    if (snapshot.layers(partition).estimatedRows() > MOST_ROWS) {
      return Optional.empty();
    }
    return summarizer.summarize(
        task,
        catalog.layouts().stream().map(TableLayout::table).toList(),
        new ViewTables(catalog, snapshot)
            .query(catalog.layout(partition.table()).table().name())
            .where(condition));
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, kind);
    out.writeInt(partition.table());
    BinaryFields.writeBytes(out, partition.cell());
    new ConditionCodec(catalog.layout(partition.table())).write(out, condition);
    BinaryFields.writeBytes(out, task);
  }

  @Override
  public void writeAnswer(DataOutputStream out, Optional<List<List<Batch>>> answer)
      throws IOException {
    out.writeBoolean(answer.isPresent());
    ListCodec.write(
        out,
        answer.orElse(List.of()),
        batches ->
            ListCodec.write(
                out, batches, batch -> BinaryFields.writeBytes(out, BatchCodec.encode(batch))));
  }

  @Override
  public Optional<List<List<Batch>>> readAnswer(DataInputStream in) throws IOException {
    BinaryFields.Decoder<Batch> batch = item -> BatchCodec.decode(BinaryFields.readBytes(item));
    return in.readBoolean()
        ? Optional.of(ListCodec.read(in, list -> ListCodec.read(list, batch)))
        : Optional.empty();
  }
}
