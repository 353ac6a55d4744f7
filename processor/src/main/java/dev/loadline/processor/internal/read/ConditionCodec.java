package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Conditions;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A condition on one table, as bytes. Columns go by id, and values as cells, which is exact.
 *
 * <pre>
 * &amp; [parts]   ! [condition]   0 [column:4]   = [column:4][values]
 * &lt; [column:4][comparison:text][value]       k [a value for each key column]
 * </pre>
 */
public record ConditionCodec(TableLayout layout) {

  /** How deep a condition that is sent may be nested. One more level may join several. */
  private static final int DEEPEST = 100;

  /** Those of its parts that it can write, which select the same rows or more. */
  public Condition writableParts(Condition condition) {
    return new Conditions.And(Conditions.parts(condition).stream().filter(this::canWrite).toList());
  }

  /** Whether it holds no code, is not too deep, and names only columns that the table has here. */
  boolean canWrite(Condition condition) {
    return canWrite(condition, 1);
  }

  private boolean canWrite(Condition condition, int depth) {
    if (depth > DEEPEST) {
      return false;
    }
    return switch (condition) {
      case Conditions.And and -> and.parts().stream().allMatch(part -> canWrite(part, depth + 1));
      case Conditions.Not not -> canWrite(not.condition(), depth + 1);
      case Conditions.IsNull isNull -> has(isNull.column());
      case Conditions.In in -> has(in.column());
      case Conditions.Compare compare -> has(compare.column());
      default -> condition instanceof Conditions.After;
    };
  }

  void write(DataOutputStream out, Condition condition) throws IOException {
    switch (condition) {
      case Conditions.And(List<Condition> parts) -> {
        out.write('&');
        ListCodec.write(out, parts, part -> write(out, part));
      }
      case Conditions.Not(Condition negated) -> {
        out.write('!');
        write(out, negated);
      }
      case Conditions.IsNull(String column) -> begin(out, '0', column);
      case Conditions.In(String column, List<Object> values) -> {
        begin(out, '=', column);
        ListCodec.write(out, values, value -> writeValue(out, layout.idOf(column), value));
      }
      case Conditions.Compare(String column, Conditions.Comparison comparison, Object value) -> {
        begin(out, '<', column);
        BinaryFields.writeText(out, comparison.name());
        writeValue(out, layout.idOf(column), value);
      }
      case Conditions.After(List<Object> key) -> {
        out.write('k');
        for (int column = 0; column < key.size(); column++) {
          writeValue(out, column, key.get(column));
        }
      }
      default -> throw new IllegalArgumentException(condition + " is code, which cannot be sent.");
    }
  }

  Condition read(DataInputStream in) throws IOException {
    return read(in, 0);
  }

  private Condition read(DataInputStream in, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw new IOException("a condition is nested more than " + DEEPEST + " deep");
    }
    int kind = in.readByte();
    return switch (kind) {
      case '&' -> new Conditions.And(ListCodec.read(in, part -> read(part, depth + 1)));
      case '!' -> new Conditions.Not(read(in, depth + 1));
      case 'k' -> readAfter(in);
      default -> readOnColumn(in, kind, in.readInt());
    };
  }

  private Condition readAfter(DataInputStream in) throws IOException {
    List<Object> key = new ArrayList<>();
    while (key.size() < layout.keySize()) {
      key.add(readValue(in, key.size()));
    }
    return new Conditions.After(key);
  }

  private Condition readOnColumn(DataInputStream in, int kind, int column) throws IOException {
    String name = layout.columnsById().get(column).name();
    return switch (kind) {
      case '0' -> new Conditions.IsNull(name);
      case '=' -> new Conditions.In(name, ListCodec.read(in, item -> readValue(item, column)));
      case '<' ->
          new Conditions.Compare(
              name,
              BinaryFields.readConstant(in, Conditions.Comparison.values()),
              readValue(in, column));
      default -> throw new IOException("a condition is of the unknown kind " + kind);
    };
  }

  private void begin(DataOutputStream out, char kind, String column) throws IOException {
    out.write(kind);
    out.writeInt(layout.idOf(column));
  }

  private void writeValue(DataOutputStream out, int column, Object value) throws IOException {
    BinaryFields.writeBytes(out, layout.cell(column, value));
  }

  private Object readValue(DataInputStream in, int column) throws IOException {
    return valueIn(BinaryFields.readBytes(in), column);
  }

  Object valueIn(byte[] cell, int column) throws IOException {
    Object value = Cells.read(cell, 0, layout.columnsById().get(column).type());
    if (value == null) {
      throw new IOException("a value is null");
    }
    return value;
  }

  private boolean has(String column) {
    return layout.table().findColumn(column).isPresent();
  }
}
