package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.sort.DuplicateResolver;
import dev.loadline.store.internal.sort.RowOrigin;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Settles two rows of one topic that have the same key: the later wins, or is a bad row.
 *
 * @param absent completes the rows that stay
 */
record DuplicateKeys(
    Table table, boolean keepsLast, RecordCounts recordCounts, @Nullable AbsentCells absent)
    implements DuplicateResolver {

  @Override
  public boolean admits(int record) {
    return !recordCounts.isRejected(record);
  }

  @Override
  public boolean admitsAll() {
    return !recordCounts.hasRejected();
  }

  @Override
  public void refused(RowOrigin earlier, RowOrigin later, Row row) {
    String key =
        table.key().stream().map(c -> Values.text(row.get(c))).collect(Collectors.joining(", "));
    String message =
        "The key %s of %s was already given at %s (to keep the last, set duplicates: last; to keep both, key a file's rows by fileColumn and rowColumn)."
            .formatted(
                Names.quote(key),
                table,
                recordCounts.sourceOf(earlier.record()).at(earlier.line()));
    recordCounts.reject(
        later.record(),
        later.line(),
        LoadError.of(ErrorCode.DUPLICATE_KEY, message)
            .inCell(String.join(", ", table.key()), Names.shortened(key)),
        () -> asJson(row));
  }

  /** Stands for the record's text, unless its source can be read again. */
  private static String asJson(Row row) {
    byte[] object =
        JsonText.object(
            json -> {
              for (String column : row.columns()) {
                JsonText.field(json, column, row.get(column));
              }
            });
    return new String(object, StandardCharsets.UTF_8);
  }

  @Override
  public void kept(BitSet records) {
    recordCounts.markLoaded(records);
  }

  @Override
  public boolean completes(Partition partition) {
    return absent != null && absent.mayBeStoredIn(partition);
  }

  @Override
  public Batches complete(Partition partition, Batch rows, int[] records) {
    return Objects.requireNonNull(absent).complete(partition, rows, records);
  }
}
