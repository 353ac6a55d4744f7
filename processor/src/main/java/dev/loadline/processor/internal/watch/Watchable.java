package dev.loadline.processor.internal.watch;

import dev.loadline.store.ColumnType;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** A source of files that heeds its fetch's {@link Intake}, and so can be watched. */
public interface Watchable {
  /** A file that is not loaded, and what its path says of the placeholders. */
  record Existing(String name, Map<String, Object> values, Ledger.Entry entry) {}

  /** The wanted files that have not changed since the time. It reads them, for their checksums. */
  List<Existing> existing(
      Function<String, ColumnType> types,
      Optional<Path> archive,
      Instant time,
      Predicate<Map<String, Object>> wanted);

  /** Whether the folder is the one in which files arrive, or lies above it. */
  boolean liesIn(Path folder);
}
