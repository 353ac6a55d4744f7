package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.ParquetSource;
import dev.loadline.processor.source.Source;
import java.nio.file.Path;

/** Reads a topic's {@code parquet}. */
final class ParquetReader {

  private ParquetReader() {}

  static Source read(Setting parquet, Section topic, Path folder) {
    FileOptions options = new FileOptions(parquet);
    return options.build(
        options.section().required("path").as(path -> ParquetSource.at(folder, path)), topic);
  }
}
