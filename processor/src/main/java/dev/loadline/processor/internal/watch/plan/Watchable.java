package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.internal.storage.PathPlaceholders;
import dev.loadline.store.ColumnType;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A source of files that heeds its fetch's {@code WatchedFetch}, and so can be watched. */
public interface Watchable extends PathPlaceholders {
  @Override
  default Map<String, Object> valuesIn(String file, Function<String, ColumnType> types) {
    return watchedFolder(types, Optional.empty()).valuesOf(file).orElse(Map.of());
  }

  WatchedFiles watchedFolder(Function<String, ColumnType> types, Optional<Path> archive);

  /** Whether the folder is the one in which files arrive, or lies above it. */
  boolean liesIn(Path folder);
}
