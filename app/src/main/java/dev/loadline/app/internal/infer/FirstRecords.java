package dev.loadline.app.internal.infer;

import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/**
 * The header of a file and its first records, each cell as text. One that has no value is empty.
 */
final class FirstRecords {

  private static final int MOST = 50;

  private final List<String> header = new ArrayList<>();
  private final List<List<String>> records = new ArrayList<>();
  private final SortedSet<String> unfitFields = new TreeSet<>();
  private long firstLine;

  /** A file that no load could read is a {@link LoadException}. */
  FirstRecords(Source file) {
    try {
      SampleFetch.run(file, this::open);
    } catch (CancellationException enough) {
      // The rest is read once it is known which files belong together.
    }
  }

  List<String> header() {
    return header;
  }

  List<List<String>> records() {
    return records;
  }

  /** Those with a value that no column can hold, such as a list of objects. */
  SortedSet<String> unfitFields() {
    return unfitFields;
  }

  long firstLine() {
    return firstLine;
  }

  /** The cells of one field that have a value, from this record on. */
  List<String> valuesOf(int field, int from) {
    return records.stream()
        .skip(from)
        .map(cells -> cells.get(field))
        .filter(cell -> !cell.isEmpty())
        .toList();
  }

  private Records open(Header opened) {
    if (!header.isEmpty()) {
      throw new CancellationException();
    }
    header.addAll(opened.fields());
    return new CellRecords(opened) {
      @Override
      void record(Object[] cells, long line) {
        firstLine = records.isEmpty() ? line : firstLine;
        records.add(
            IntStream.range(0, cells.length)
                .mapToObj(field -> textOf(field, cells[field]))
                .toList());
        if (records.size() == MOST) {
          throw new CancellationException();
        }
      }
    };
  }

  private String textOf(int field, Object cell) {
    if (cell == CellRecords.NoValue.UNFIT) {
      unfitFields.add(header.get(field));
    }
    return switch (cell) {
      case CellRecords.Written(String text) -> text;
      case CellRecords.NoValue none -> "";
      default -> Values.text(cell);
    };
  }
}
