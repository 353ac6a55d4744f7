package dev.loadline.store.internal.layer;

import dev.loadline.store.internal.codec.Entry;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stack of layers, oldest first. Of the entries with one key, only the newest counts. */
public record Layers(List<Layer> oldestFirst) {

  public static final Layers NONE = new Layers(List.of());

  /** The key before every other. */
  @SuppressWarnings("MutablePublicArray")
  public static final byte[] START = {};

  public Layers under(Layers newer) {
    return new Layers(Stream.concat(oldestFirst.stream(), newer.oldestFirst.stream()).toList());
  }

  /** The rows and the deletions from this key on. */
  public Entries entries(byte[] from) {
    return Merge.newestOfEachKey(oldestFirst.stream().map(layer -> layer.from(from)).toList());
  }

  /** The rows from this key on. */
  public Entries rows(byte[] from) {
    return entries(from).filter(entry -> !entry.deleted());
  }

  public @Nullable Entry findRow(byte[] key) {
    for (Layer layer : oldestFirst.reversed()) {
      Entry entry = layer.find(key);
      if (entry != null) {
        return entry.deleted() ? null : entry;
      }
    }
    return null;
  }

  public long countRows() {
    return oldestFirst.size() == 1
        ? oldestFirst.getFirst().knownRows().orElseGet(() -> rows(START).count())
        : rows(START).count();
  }
}
