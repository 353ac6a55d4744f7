package dev.loadline.processor.internal.fetch;

import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record as a channel's code sees it. A bad cell is a bad row only for code that asks for it. */
final class SourceRecord extends Row {

  private final Shape shape;
  private final @Nullable Object[] values;

  private SourceRecord(Shape shape, @Nullable Object[] values) {
    this.shape = shape;
    this.values = values;
  }

  @Override
  public List<String> columns() {
    return shape.names;
  }

  @Override
  public @Nullable Object get(String column) {
    Object value = values[shape.placeOf(column)];
    if (value instanceof BadRow bad) {
      throw bad;
    }
    return value;
  }

  /** A copy in which one of the table's columns has another value. */
  SourceRecord withCalculated(String column, @Nullable Object value) {
    @Nullable Object[] copy = values.clone();
    copy[shape.placeOf(column)] = value;
    return new SourceRecord(shape, copy);
  }

  /** What the records of one source have in common: the table's columns, then the other fields. */
  static final class Shape {

    private final List<ColumnReader> columns;
    private final List<Integer> otherFields = new ArrayList<>();
    private final List<String> names;
    private final Map<String, Integer> places = new HashMap<>();
    private final RowBuilder parsed;

    /** Those of {@code reads} that the header lacks come last, and are null. */
    Shape(
        List<ColumnReader> columns,
        FieldNames fields,
        List<String> header,
        Set<String> reads,
        RowBuilder parsed) {
      this.columns = columns;
      this.parsed = parsed;
      List<String> all = new ArrayList<>();
      columns.forEach(column -> add(all, column.name()));
      fields
          .all()
          .forEach(
              (folded, field) -> {
                if (!places.containsKey(folded)) {
                  String written = header.get(field).strip();
                  add(all, Names.fold(written).equals(folded) ? written : folded);
                  otherFields.add(field);
                }
              });
      for (String name : reads) {
        if (!places.containsKey(Names.fold(name))) {
          add(all, name);
        }
      }
      names = List.copyOf(all);
    }

    SourceRecord read(RecordCells cells) {
      @Nullable Object[] values = new Object[names.size()];
      parsed.clear();
      for (int i = 0; i < columns.size(); i++) {
        try {
          columns.get(i).read(cells, parsed);
          values[i] = parsed.get(columns.get(i).id());
        } catch (BadRow bad) {
          values[i] = bad;
        }
      }
      for (int i = 0; i < otherFields.size(); i++) {
        int place = columns.size() + i;
        BadRow fault = cells.fault(otherFields.get(i), names.get(place));
        values[place] = fault != null ? fault : cells.untyped(otherFields.get(i));
      }
      return new SourceRecord(this, values);
    }

    private void add(List<String> all, String name) {
      places.put(name, all.size());
      places.put(Names.fold(name), all.size());
      all.add(name);
    }

    private int placeOf(String name) {
      Integer place = places.get(name);
      if (place == null && (place = places.get(Names.fold(name))) == null) {
        throw new IllegalArgumentException(
            "The source has no column " + Names.quote(name) + "." + Names.hint(name, names));
      }
      return place;
    }
  }
}
