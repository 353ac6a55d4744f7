package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.store.internal.value.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A session's prepared statements, or its portals. The one without a name gives way to the next.
 */
final class NamedObjects<T> {

  private record Kept<T>(T object, long bytes) {}

  private final String kind;
  private final int most;
  private final long mostBytes;
  private final SqlState whenTaken;
  private final SqlState whenUnknown;
  private final Consumer<T> closer;
  private final Map<String, Kept<T>> byName = new HashMap<>();
  private long bytes;

  NamedObjects(
      String kind,
      int most,
      long mostBytes,
      SqlState whenTaken,
      SqlState whenUnknown,
      Consumer<T> closer) {
    this.kind = kind;
    this.most = most;
    this.mostBytes = mostBytes;
    this.whenTaken = whenTaken;
    this.whenUnknown = whenUnknown;
    this.closer = closer;
  }

  T get(String name) {
    Kept<T> kept = byName.get(name);
    if (kept == null) {
      throw Failures.of(whenUnknown, "There is no %s %s.", kind, Names.quote(name));
    }
    return kept.object;
  }

  void add(String name, T object, long size) {
    if (name.isEmpty()) {
      remove(name);
    } else if (byName.containsKey(name)) {
      throw Failures.of(whenTaken, "There is a %s %s already.", kind, Names.quote(name));
    }
    if (byName.size() == most || bytes + size + name.length() > mostBytes) {
      throw Failures.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "A session keeps at most %s %ss, of %s MiB together. Close some.",
          most,
          kind,
          mostBytes >> 20);
    }
    byName.put(name, new Kept<>(object, size + name.length()));
    bytes += size + name.length();
  }

  /** It need not be there. */
  void remove(String name) {
    Kept<T> kept = byName.remove(name);
    if (kept != null) {
      bytes -= kept.bytes;
      closer.accept(kept.object);
    }
  }

  /** One that must be there or, with no name, all. */
  void drop(Optional<String> name) {
    name.ifPresent(this::get);
    name.map(List::of).orElseGet(() -> List.copyOf(byName.keySet())).forEach(this::remove);
  }
}
