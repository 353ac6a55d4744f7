package dev.loadline.app.internal.output;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.CellText;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.io.IOException;
import java.util.Arrays;

/** Turns the rows of batches into UTF-8, for one answer. */
public abstract sealed class RowEncoder permits CsvEncoder, JsonEncoder {

  private static final int PIECE_BYTES = 128 << 10;

  /** Takes the text of some whole rows. The array is used again. */
  public interface Pieces {
    void take(byte[] bytes, int length, int rows) throws IOException;
  }

  final ByteSink out = new ByteSink(1 << 10);
  final CellText cells = new CellText(out);

  public final void encode(Batches rows, Pieces pieces) throws IOException {
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      encode(batch, pieces);
    }
  }

  public final void encode(Batch batch, Pieces pieces) throws IOException {
    Vector[] columns = new Vector[batch.width()];
    Arrays.setAll(columns, batch::column);
    for (int row = 0; row < batch.size(); ) {
      int first = row;
      out.truncate(0);
      while (row < batch.size() && out.size() < PIECE_BYTES) {
        write(columns, row++);
      }
      pieces.take(out.array(), out.size(), row - first);
    }
  }

  abstract void write(Vector[] columns, int row);
}
