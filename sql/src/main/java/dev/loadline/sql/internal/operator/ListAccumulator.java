package dev.loadline.sql.internal.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.internal.aggregate.ObjectAccumulator;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/** LISTAGG and STRING_AGG: the values that are not null, each but the first after its separator. */
final class ListAccumulator extends ObjectAccumulator<ListAccumulator.Text> {
  private static final int NO_VALUE = -1;

  /** UTF-8 in which the first value has its separator too, in case it is merged behind another. */
  static final class Text {
    private final ByteSink bytes = new ByteSink(16);
    private int firstValueAt = NO_VALUE;
  }

  private final List<Encoding> encodings;

  ListAccumulator(List<Encoding> arguments) {
    encodings = arguments;
  }

  @Override
  protected Text newState() {
    return new Text();
  }

  @Override
  protected void addRow(Text text, Vector[] arguments, int row) {
    Object value = encodings.getFirst().get(arguments[0], row);
    if (value != null) {
      append(
          text,
          arguments.length == 1 ? "," : Objects.requireNonNullElse(arguments[1].get(row), ""));
      text.firstValueAt = text.firstValueAt == NO_VALUE ? text.bytes.size() : text.firstValueAt;
      append(text, value);
    }
  }

  private static void append(Text text, Object value) {
    byte[] utf8 = Values.text(value).getBytes(UTF_8);
    text.bytes.put(utf8, 0, utf8.length);
  }

  @Override
  protected byte[] encode(Text text) {
    return ByteBuffer.allocate(Integer.BYTES + text.bytes.size())
        .putInt(text.firstValueAt)
        .put(text.bytes.array(), 0, text.bytes.size())
        .array();
  }

  @Override
  protected void addEncoded(Text text, ByteBuffer encoded) {
    int firstValueAt = encoded.getInt();
    text.firstValueAt = text.firstValueAt == NO_VALUE ? firstValueAt : text.firstValueAt;
    byte[] more = new byte[encoded.remaining()];
    encoded.get(more);
    text.bytes.put(more, 0, more.length);
  }

  @Override
  protected void write(Text text, Vector out) {
    if (text.firstValueAt == NO_VALUE) {
      out.addNull();
    } else {
      out.text(text.bytes.array(), text.firstValueAt, text.bytes.size());
    }
  }

  /** The text is there once more in the result. */
  @Override
  protected long heapBytesOf(Text text) {
    return 64L + text.bytes.array().length + text.bytes.size();
  }
}
