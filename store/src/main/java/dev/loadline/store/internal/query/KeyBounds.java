package dev.loadline.store.internal.query;

import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.type.Conditions;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The conditions that a range of keys answers: one value for its first columns, then bounds. */
final class KeyBounds {

  private static final int MOST_COMBINATIONS = 4096;

  private final TableLayout layout;

  /** For the key's first columns, with a null for the partition's. */
  private final List<@Nullable Object> fixed = new ArrayList<>();

  /** On the next column. */
  private final List<Conditions.Compare> bounds = new ArrayList<>();

  /** The values of the columns after the fixed ones, each in order, where conditions list them. */
  private final List<List<Object>> listed = new ArrayList<>();

  private long combinations = 1;

  private KeyRange after = KeyRange.ALL;
  private boolean narrowsColumns;

  /** Takes the parts that it answers out of the list, which has none on the partition column. */
  KeyBounds(TableLayout layout, List<Condition> parts) {
    this.layout = layout;
    for (int id = 0; id < layout.keySize(); id++) {
      Object value = id == layout.partitionId() ? null : takeOnlyValue(id, parts);
      if (value == null && id != layout.partitionId()) {
        break;
      }
      fixed.add(value);
      narrowsColumns |= value != null;
    }
    list(parts);
    for (Iterator<Condition> rest = parts.iterator(); rest.hasNext(); ) {
      Condition part = rest.next();
      if (part instanceof Conditions.After(List<Object> key)) {
        after = after.within(new KeyRange(KeyRange.justAfter(layout.key(key.toArray())), null));
        rest.remove();
      } else if (part instanceof Conditions.Compare(String column, var comparison, Object value)
          && fixed.size() < layout.keySize()
          && layout.idOf(column) == fixed.size()) {
        bounds.add(new Conditions.Compare(column, comparison, layout.convert(fixed.size(), value)));
        narrowsColumns = true;
        rest.remove();
      }
    }
  }

  /** These parts stay in the list, since a reader may prefer a scan to their look-ups. */
  private void list(List<Condition> parts) {
    for (int id = fixed.size(); id < layout.keySize(); id++) {
      List<Object> values = id == layout.partitionId() ? List.of() : valuesOf(id, parts);
      if (values == null || combinations * values.size() > MOST_COMBINATIONS) {
        break;
      }
      listed.add(values);
      combinations *= id == layout.partitionId() ? 1 : values.size();
    }
  }

  private @Nullable List<Object> valuesOf(int id, List<Condition> parts) {
    for (Condition part : parts) {
      if (part instanceof Conditions.In(String column, List<Object> values)
          && layout.idOf(column) == id) {
        TreeSet<Object> inOrder = new TreeSet<>(Values::compare);
        values.forEach(value -> inOrder.add(layout.convert(id, value)));
        return List.copyOf(inOrder);
      }
    }
    return null;
  }

  /** How many {@link #prefixes} there are, if conditions list any. */
  OptionalLong lookUps() {
    return listed.isEmpty() ? OptionalLong.empty() : OptionalLong.of(combinations);
  }

  boolean listsWholeKeys() {
    return fixed.size() + listed.size() == layout.keySize();
  }

  /** The starts of all keys that can match, in order. */
  List<byte[]> prefixes(Partition partition) {
    List<Object> values = new ArrayList<>();
    fixed.forEach(value -> values.add(value == null ? layout.valueOf(partition) : value));
    List<byte[]> prefixes = new ArrayList<>();
    addPrefixes(values, partition, prefixes);
    return prefixes;
  }

  private void addPrefixes(List<Object> values, Partition partition, List<byte[]> prefixes) {
    int id = values.size();
    if (id == fixed.size() + listed.size()) {
      prefixes.add(layout.keyPrefix(values));
      return;
    }
    for (Object value :
        id == layout.partitionId()
            ? List.of(layout.valueOf(partition))
            : listed.get(id - fixed.size())) {
      values.add(value);
      addPrefixes(values, partition, prefixes);
      values.removeLast();
    }
  }

  boolean takesAllKeys() {
    return !narrowsColumns && after.from().length == 0;
  }

  /** Whether it fixes a column of the key, which as a rule leaves few rows. */
  boolean fixesAColumn() {
    return fixed.stream().anyMatch(Objects::nonNull);
  }

  KeyRange in(Partition partition) {
    if (!narrowsColumns) {
      return after;
    }
    List<Object> values = new ArrayList<>(fixed.size() + 1);
    fixed.forEach(value -> values.add(value == null ? layout.valueOf(partition) : value));
    byte[] prefix = layout.keyPrefix(values);
    KeyRange range = after.within(new KeyRange(prefix, KeyRange.justAfter(prefix)));
    for (Conditions.Compare bound : bounds) {
      values.add(bound.value());
      byte[] key = layout.keyPrefix(values);
      values.removeLast();
      range =
          range.within(
              switch (bound.comparison()) {
                case LT -> new KeyRange(Layers.START, key);
                case LTE -> new KeyRange(Layers.START, KeyRange.justAfter(key));
                case GT -> new KeyRange(KeyRange.justAfter(key), null);
                case GTE -> new KeyRange(key, null);
              });
    }
    return range;
  }

  private @Nullable Object takeOnlyValue(int id, List<Condition> parts) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Conditions.In(String column, List<Object> values)
          && values.size() == 1
          && layout.idOf(column) == id) {
        parts.remove(i);
        return layout.convert(id, values.getFirst());
      }
    }
    return null;
  }
}
