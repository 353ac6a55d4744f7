package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses the files of a table format. They still hold the rows that its log has deleted. */
public final class TableFolders {

  private TableFolders() {}

  public static void refuse(List<FoundFile> files) {
    Set<Path> seen = new HashSet<>();
    for (FoundFile file : files) {
      for (Path folder = file.path().getParent();
          folder != null && seen.add(folder);
          folder = folder.getParent()) {
        String name = String.valueOf(folder.getFileName());
        if (!name.contains("=") && holds(folder.resolve("_delta_log"), ".json")) {
          throw refusal(file, "a Delta Lake");
        }
        if (name.equals("data") && holds(folder.resolveSibling("metadata"), ".metadata.json")) {
          throw refusal(file, "an Iceberg");
        }
      }
    }
  }

  private static boolean holds(Path folder, String ending) {
    try (Stream<Storage.Entry> entries = Storage.of(folder).list(folder, "")) {
      return entries.anyMatch(entry -> entry.path().toString().endsWith(ending));
    } catch (IOException | UncheckedIOException e) {
      // A topic needs no right to look above its own folder.
      return false;
    }
  }

  private static LoadException refusal(FoundFile file, String format) {
    return FileErrors.of(
        ErrorCode.SOURCE_FAILED,
        file.name(),
        "is part of %s table, whose files also hold its deleted rows. Nothing was loaded. Export the table as plain Parquet, into another folder."
            .formatted(format));
  }
}
