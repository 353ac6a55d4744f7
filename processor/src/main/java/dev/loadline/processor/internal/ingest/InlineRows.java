package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.ingest.split.Misspelling;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.Row;
import dev.loadline.store.internal.type.ArrayRow;
import dev.loadline.store.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that come in a command. Their fields are all the names that any of them has. */
public final class InlineRows {

  private static final int MOST_FIELDS = 10_000;

  private InlineRows() {}

  /** Gives the rows to the fetch as one set of records. */
  public static void deliver(List<Row> rows, Fetch fetch) {
    Map<String, Integer> fields = new LinkedHashMap<>();
    int fewest = Integer.MAX_VALUE;
    List<String> last = null;
    for (Row row : rows) {
      List<String> own = row.columns();
      if (own.equals(last)) {
        continue;
      }
      last = own;
      fewest = Math.min(fewest, own.size());
      for (String name : own) {
        fields.putIfAbsent(name, fields.size());
      }
      if (fields.size() > MOST_FIELDS) {
        throw new LoadException(
            ErrorCode.BAD_HEADER,
            "The rows have more than 10,000 different fields. Nothing was loaded. Send only those that the topic reads.");
      }
    }
    Records records = fetch.open(fields.keySet().toArray(String[]::new));
    List<String> names = List.copyOf(fields.keySet());
    // Only a row that lacks a field can have misspelt it.
    List<Misspelling> misspellings =
        fewest < names.size() ? misspellings(names, records, fetch) : List.of();
    long number = 0;
    List<String> placed = List.of();
    int[] places = {};
    for (Row row : rows) {
      if (!row.columns().equals(placed)) {
        placed = row.columns();
        places = new int[placed.size()];
        for (int i = 0; i < places.length; i++) {
          places[i] = Objects.requireNonNull(fields.get(placed.get(i)));
        }
      }
      @Nullable Object[] values = ArrayRow.valuesOf(row);
      for (int i = 0; i < values.length; i++) {
        records.value(places[i], values[i]);
      }
      for (Misspelling pair : misspellings) {
        String other = names.get(pair.other());
        if (!row.columns().contains(names.get(pair.field()))
            && row.columns().contains(other)
            && !row.isNull(other)) {
          records.unfit(pair.field(), pair.problem());
        }
      }
      records.endRecord(++number);
    }
  }

  private static List<Misspelling> misspellings(List<String> names, Records records, Fetch fetch) {
    List<String> asked = fetch.askedFields().stream().map(Names::fold).toList();
    return Misspelling.among(
        names,
        IntStream.range(0, names.size()).mapToObj(records::use).toArray(FieldUse[]::new),
        field -> asked.contains(Names.fold(names.get(field))));
  }
}
