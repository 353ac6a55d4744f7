package dev.loadline.processor.internal.ingest;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.sort.RowSorter;
import org.jspecify.annotations.Nullable;

/**
 * Where a topic's rows for one table go. In its methods, {@code numbers} has, for each row of the
 * source's batch, its record's number in the load, or a negative one if it is left out.
 *
 * @param absent null if what a record lacks is null
 */
record TableInput(RowSorter sorter, @Nullable AbsentCells absent) {

  /** Notes what the records behind one channel's rows do not say. */
  void noteAbsent(ChannelColumns channel, RecordSlice slice, TableRows rows, int[] numbers) {
    if (absent == null) {
      return;
    }
    for (OptionalColumn column : channel.optional()) {
      for (int row = 0; row < rows.size(); row++) {
        int origin = slice.from() + rows.origin(row);
        if (numbers[origin] >= 0 && column.isAbsentFrom(slice.batch(), origin)) {
          absent.note(column.id(), numbers[origin]);
        }
      }
    }
  }

  /** Notes the nulls that one channel gives, after what all channels into the table lack. */
  void noteNulls(ChannelColumns channel, RecordSlice slice, TableRows rows, int[] numbers) {
    if (absent == null) {
      return;
    }
    Batch batch = rows.batch();
    for (int id = 0; id < batch.width(); id++) {
      Vector values = batch.column(id);
      OptionalColumn optional = optionalWithId(channel, id);
      for (int row = 0; values.nulls() != null && row < rows.size(); row++) {
        int origin = slice.from() + rows.origin(row);
        if (values.isNull(row)
            && numbers[origin] >= 0
            && (optional == null || !optional.isAbsentFrom(slice.batch(), origin))) {
          absent.noteNull(id, numbers[origin], batch, row);
        }
      }
    }
  }

  private static @Nullable OptionalColumn optionalWithId(ChannelColumns channel, int id) {
    return channel.optional().stream().filter(column -> column.id() == id).findAny().orElse(null);
  }

  /** Takes the rows that all channels into the table have made of a slice. */
  void add(RecordSlice slice, TableRows rows, int[] numbers) {
    Batch all = rows.batch();
    for (int from = 0; from < rows.size(); from += Batch.MOST_ROWS) {
      int size = Math.min(rows.size() - from, Batch.MOST_ROWS);
      int[] kept = new int[size];
      int[] records = new int[size];
      int[] lines = new int[size];
      int count = 0;
      for (int row = from; row < from + size; row++) {
        int origin = slice.from() + rows.origin(row);
        kept[count] = row;
        records[count] = numbers[origin];
        lines[count] = (int) Math.min(slice.batch().line(origin), Integer.MAX_VALUE);
        count += numbers[origin] < 0 ? 0 : 1;
      }
      Batch taken = count == all.size() ? all : all.select(kept, count);
      if (absent != null) {
        absent.remember(taken, records);
      }
      sorter.add(taken, records, lines);
    }
  }
}
