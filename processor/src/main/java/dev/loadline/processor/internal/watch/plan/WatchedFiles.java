package dev.loadline.processor.internal.watch.plan;

import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.watch.ledger.FolderStamp;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One topic's files, by their names in the ledger. A failure to look is a LoadException. */
public interface WatchedFiles {
  /** A file that is not loaded, and what its path says of the placeholders. */
  record Existing(String name, Map<String, Object> values, Ledger.Entry entry) {}

  /** The folder in which they arrive. */
  Path root();

  FolderStamp folderStamp();

  /** Whether the folder has no entry of any kind. */
  boolean isEmpty();

  /** The wanted files that have not changed since the time. It reads them, for their checksums. */
  List<Existing> existing(Instant time, Predicate<Map<String, Object>> wanted);

  /** What the name says of the placeholders. Empty if it is not that of a file of the topic. */
  Optional<Map<String, Object>> valuesOf(String name);

  /** An absolute path that the pattern would match. */
  Path example();

  /** Whether the absolute path's names are those of a file of the topic. It touches no file. */
  boolean matches(Path path);

  /** Of the file that a REPLACE would read under this name, in the folder or the archive. */
  Optional<FileStamp> stampOf(String name);
}
