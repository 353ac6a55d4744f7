package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.connectors.internal.files.PathPattern;
import dev.loadline.connectors.internal.files.Requirements;
import dev.loadline.connectors.internal.files.ZipEntries;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.source.TextFormat;
import java.nio.file.Path;

/**
 * What the builders of file sources have in common. A bad pattern or option is an {@link
 * IllegalArgumentException}, from {@link #build} at the latest. The base folder may be one of
 * {@link S3}. With a local one, a pattern that starts with {@code s3://} is in {@link S3#DEFAULT}.
 *
 * @param <B> the builder itself
 */
public abstract sealed class FileSourceBuilder<B extends FileSourceBuilder<B>>
    permits CsvSource, JsonSource, ParquetSource, XlsxSource {

  private final Path baseFolder;
  private final PathPattern path;
  ZipEntries entries = ZipEntries.ALL;
  private TextFormat format = TextFormat.DEFAULT;
  private Requirements requirements = Requirements.NONE;

  FileSourceBuilder(Path baseFolder, String pathPattern) {
    this.path = PathPattern.parse(pathPattern);
    this.baseFolder =
        path.isUrl() && Storage.isLocal(baseFolder)
            ? S3.DEFAULT.folder(pathPattern).resolve("/")
            : baseFolder;
  }

  /** How text is read into columns of other types. */
  public final B format(TextFormat format) {
    this.format = format;
    return self();
  }

  /** Adds to what is already required. */
  public final B require(Require require) {
    this.requirements = requirements.and(require.requirements());
    return self();
  }

  public final Source build() {
    return new FileSource(baseFolder, path, requirements, fileFormat(format), entries);
  }

  abstract B self();

  abstract FileFormat fileFormat(TextFormat format);
}
