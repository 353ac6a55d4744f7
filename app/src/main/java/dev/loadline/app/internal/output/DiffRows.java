package dev.loadline.app.internal.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A difference for people: each column once, with an arrow from the old value to the new where it
 * has changed.
 */
public final class DiffRows implements RowWriter {
  private final RowWriter aligned;

  /** The kind of change and the key, which come before the pairs of values. */
  private final int leading;

  /** {@code columns} are the difference's, and {@code own} the table's. */
  public DiffRows(List<String> columns, List<String> own, Output output) {
    leading = 2 * own.size() + 2 - columns.size();
    List<String> header = new ArrayList<>(columns.subList(0, leading));
    own.stream().filter(name -> !columns.subList(1, leading).contains(name)).forEach(header::add);
    aligned = new AlignedRows(header, output);
  }

  @Override
  public void write(List<@Nullable Object> row) {
    List<@Nullable Object> cells = new ArrayList<>(row.subList(0, leading));
    for (int i = leading; i < row.size(); i += 2) {
      Object before = row.get(i);
      Object after = row.get(i + 1);
      if ("updated".equals(row.getFirst()) && !Objects.deepEquals(before, after)) {
        cells.add(text(before) + " -> " + text(after));
      } else {
        cells.add(after == null ? before : after);
      }
    }
    aligned.write(cells);
  }

  @Override
  public void finish() {
    aligned.finish();
  }

  private static String text(@Nullable Object value) {
    return value == null
        ? "null"
        : value.equals("") || value.equals("null") ? "\"" + value + "\"" : Text.of(value);
  }
}
