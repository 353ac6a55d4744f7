package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.parquet.ParquetFormat;
import dev.loadline.processor.source.TextFormat;
import java.nio.file.Path;

/**
 * Builds a source of Parquet files. A struct's member is named by its path, such as {@code
 * trade.id}. Instants and local times convert only through the time zone of the {@link #format}.
 */
public final class ParquetSource extends FileSourceBuilder<ParquetSource> {

  private ParquetSource(Path baseFolder, String pathPattern) {
    super(baseFolder, pathPattern);
  }

  /**
   * The files that match a pattern such as {@code data/{AsOfDate}/part-*.parquet}.
   *
   * @param baseFolder where relative patterns, and the files that a command names, start
   */
  public static ParquetSource at(Path baseFolder, String pathPattern) {
    return new ParquetSource(baseFolder, pathPattern);
  }

  @Override
  ParquetSource self() {
    return this;
  }

  @Override
  FileFormat fileFormat(TextFormat format) {
    return new ParquetFormat(format);
  }
}
