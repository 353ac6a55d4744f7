package dev.loadline.app.internal.infer;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.JsonSource;
import dev.loadline.connectors.files.ParquetSource;
import dev.loadline.connectors.internal.files.FileSource;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of file, named as in a dataset file. */
enum SourceKind {
  CSV,
  JSONL,
  PARQUET;

  /** Goes by the file's name. A source that is given another kind's file says which it is. */
  static SourceKind of(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zstd?)$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json", "jsonl", "ndjson", "jsonlines" -> JSONL;
      case "parquet", "parq", "pq" -> PARQUET;
      default -> CSV;
    };
  }

  FileSource source(Path folder, String pattern) {
    return (FileSource)
        switch (this) {
          case CSV -> CsvSource.at(folder, pattern).build();
          case JSONL -> JsonSource.at(folder, pattern).build();
          case PARQUET -> ParquetSource.at(folder, pattern).build();
        };
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
