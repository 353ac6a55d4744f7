package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchCodec;
import dev.loadline.store.internal.batch.Vector;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Vectors of any one length as bytes, for an accumulator's state: {@code [size:4][batch]...}. */
final class EncodedVectors {

  private EncodedVectors() {}

  static byte[] encode(List<Vector> columns, int rows) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int from = 0; from < rows; from += Batch.MOST_ROWS) {
      int first = from;
      int end = Math.min(rows, from + Batch.MOST_ROWS);
      byte[] batch =
          BatchCodec.encode(
              new Batch(
                  end - first, columns.size(), id -> columns.get(id).slice(first, end), null));
      out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(batch.length).array());
      out.writeBytes(batch);
    }
    return out.toByteArray();
  }

  /** It reads all that the buffer has left. */
  static List<Batch> decode(ByteBuffer encoded) {
    List<Batch> batches = new ArrayList<>();
    while (encoded.hasRemaining()) {
      byte[] batch = new byte[encoded.getInt()];
      encoded.get(batch);
      batches.add(BatchCodec.decode(batch));
    }
    return batches;
  }
}
