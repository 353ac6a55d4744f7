package dev.loadline.processor.internal.operation;

import dev.loadline.processor.internal.ingest.FetchResult;
import dev.loadline.store.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The slices of one table that a topic's sources speak for. A source's name bounds its slice, as a
 * file's path does. One whose name says nothing of a column speaks for all of the scope's values.
 */
final class DeliveredSlices {
  private final Map<TableSlice, Long> records = new HashMap<>();
  private final Set<Set<String>> bounds = new HashSet<>();

  /** Only these of the table's columns count. */
  DeliveredSlices(FetchResult delivery, Table table, Collection<String> columns) {
    for (int i = 0; i < delivery.sources().size(); i++) {
      Map<String, @Nullable Object> values = new HashMap<>();
      delivery
          .pathValues()
          .get(i)
          .forEach(
              (name, value) -> {
                if (columns.contains(name)) {
                  values.put(name, value == null ? null : table.column(name).type().convert(value));
                }
              });
      bounds.add(values.keySet());
      records.merge(new TableSlice(values), delivery.sources().get(i).loaded(), Long::sum);
    }
  }

  boolean isEmpty() {
    return records.isEmpty();
  }

  boolean isBoundedBy(String column) {
    return bounds.stream().anyMatch(columns -> columns.contains(column));
  }

  boolean cover(TableSlice slice) {
    return bounds.stream().map(slice::on).anyMatch(records::containsKey);
  }

  /** How many records were loaded from the sources that speak for the slice. */
  long recordsFor(TableSlice slice) {
    return bounds.stream().mapToLong(columns -> records.getOrDefault(slice.on(columns), 0L)).sum();
  }
}
