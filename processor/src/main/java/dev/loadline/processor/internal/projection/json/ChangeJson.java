package dev.loadline.processor.internal.projection.json;

import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset's change events as JSON, under Debezium's field names. One thread uses it. */
public final class ChangeJson {
  @SuppressWarnings("ArrayRecordComponent")
  private record TableJson(byte[] keyStart, RowJson key, RowJson before, RowJson after) {}

  private final JsonCells out = new JsonCells(new ByteSink(1 << 10));
  private final SourceJson source;
  private @Nullable Table table;
  private @Nullable TableJson tableJson;

  public ChangeJson(String dataset) {
    source = new SourceJson(dataset);
  }

  /** The event, as the record with this sequence number in its segment's feed. */
  public byte[] value(ChangeEvent event, long sequence) {
    source.moveTo(event);
    switch (event) {
      case OperationBegan began -> {
        boundary("BEGIN", began.operation());
        out.raw("null");
        List<Table> restated = began.operation().restated();
        for (int i = 0; i < restated.size(); i++) {
          out.raw(i == 0 ? ",\"restated\":[" : ",");
          out.string(restated.get(i).name());
        }
        out.raw(restated.isEmpty() ? "" : "]");
      }
      case RowChanged change -> {
        TableJson rows = jsonOf(change.table());
        out.raw(SourceJson.startOf(change.kind()));
        rows.before.write(change.before());
        out.raw(SourceJson.AFTER);
        rows.after.write(change.after());
        out.raw(source.beforeOrder());
        out.integer(change.order());
        out.raw("}");
      }
      case OperationEnded ended -> {
        boundary("END", ended.operation());
        out.integer(ended.changes());
      }
    }
    out.raw(source.sourceStart());
    out.raw(",\"sequence\":");
    out.integer(sequence);
    out.raw(source.sourceRest());
    out.raw("}}");
    return out.take();
  }

  /** A change's table and row key, or the id of an operation. */
  public byte[] key(ChangeEvent event) {
    if (event instanceof RowChanged change) {
      TableJson rows = jsonOf(change.table());
      out.raw(rows.keyStart);
      rows.key.write(change.row());
    } else {
      out.raw("{\"id\":");
      out.string(SourceJson.id(event.operation()));
    }
    out.raw("}");
    return out.take();
  }

  private void boundary(String status, PublishedOperation operation) {
    out.raw("{\"status\":\"" + status + "\",\"id\":");
    out.string(SourceJson.id(operation));
    out.raw(",\"event_count\":");
  }

  @SuppressWarnings("ReferenceEquality")
  private TableJson jsonOf(Table changed) {
    if (tableJson == null || changed != table) {
      out.raw("{\"table\":");
      out.string(changed.name());
      out.raw(",\"key\":");
      table = changed;
      tableJson =
          new TableJson(
              out.take(),
              new RowJson(out, changed, changed.key()),
              new RowJson(out, changed, changed.columnNames()),
              new RowJson(out, changed, changed.columnNames()));
    }
    return tableJson;
  }
}
