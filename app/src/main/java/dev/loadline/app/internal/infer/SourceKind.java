package dev.loadline.app.internal.infer;

import dev.loadline.connectors.internal.files.ZipArchive;
import dev.loadline.connectors.internal.files.ZipEntries;
import dev.loadline.processor.internal.storage.EntryNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The kinds of file, named as in a dataset file, with the options that each adds to those for
 * values.
 */
enum SourceKind {
  CSV(
      "encoding",
      "entries",
      "delimiter",
      "quote",
      "escape",
      "comment",
      "skipRows",
      "header",
      "columns",
      "totalsRow"),
  JSONL("encoding", "entries", "records"),
  XLSX("sheet", "skipRows", "header", "columns", "totalsRow"),
  PARQUET;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Set<String> ownOptions;

  SourceKind(String... ownOptions) {
    this.ownOptions = Set.of(ownOptions);
  }

  /**
   * Goes by the name of the file, or of the first in an archive. A source that is given another
   * kind's file says which it is.
   */
  static SourceKind of(Path file, SourceOptions options) {
    if (!EntryNames.isArchive(file.toString())) {
      return of(file.toString());
    }
    ZipEntries wanted =
        new ZipEntries(
            options.values().get("entries") instanceof List<?> names
                ? names.stream().map(String::valueOf).toList()
                : List.of());
    try (ZipArchive zip = ZipArchive.open(file)) {
      return ZipEntries.visibleIn(zip).stream()
          .filter(wanted::takes)
          .findFirst()
          .map(SourceKind::of)
          .filter(JSONL::equals)
          .orElse(CSV);
    } catch (IOException unreadable) {
      return CSV;
    }
  }

  private static SourceKind of(String file) {
    String name = file.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zstd?)$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json", "jsonl", "ndjson", "jsonlines" -> JSONL;
      case "parquet", "parq", "pq" -> PARQUET;
      case "xlsx", "xlsm" -> XLSX;
      default -> CSV;
    };
  }

  boolean takes(String option) {
    return ownOptions.contains(option)
        || Stream.of(values()).noneMatch(kind -> kind.ownOptions.contains(option));
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
