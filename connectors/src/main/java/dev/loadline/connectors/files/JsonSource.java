package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.ZipEntries;
import dev.loadline.connectors.internal.json.JsonFormat;
import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Builds a source of JSON objects: one to a line, one after another, or in an array. A nested field
 * is named by its path, such as {@code trade.id} or {@code legs.0.rate}.
 */
public final class JsonSource extends FileSourceBuilder<JsonSource> {

  private Optional<String> records = Optional.empty();
  private boolean absentAsNull;
  private Charset encoding = StandardCharsets.UTF_8;

  private JsonSource(Path baseFolder, String pathPattern) {
    super(baseFolder, pathPattern);
  }

  /**
   * The files that match a pattern such as {@code data/{AsOfDate}/trades*.jsonl}.
   *
   * @param baseFolder where relative patterns, and the files that a command names, start
   */
  public static JsonSource at(Path baseFolder, String pathPattern) {
    return new JsonSource(baseFolder, pathPattern);
  }

  /** Where the array of records is within a wrapping object, such as {@code data.items}. */
  public JsonSource records(String path) {
    if (path.isBlank()) {
      throw new IllegalArgumentException("records is empty. Give a path, such as data.items.");
    }
    this.records = Optional.of(path);
    return this;
  }

  /** Gives a null to a record that lacks a field which other records of its file have. */
  public JsonSource absentAsNull() {
    this.absentAsNull = true;
    return this;
  }

  /** UTF-8 by default. UTF-16 is known by its bytes. */
  public JsonSource encoding(Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  /** Of a zip archive, reads only the files with these names, which may have wildcards. */
  public JsonSource entries(List<String> names) {
    entries = new ZipEntries(names);
    return this;
  }

  @Override
  JsonSource self() {
    return this;
  }

  @Override
  FileFormat fileFormat(TextFormat format) {
    return new JsonFormat(records, absentAsNull, encoding, format);
  }
}
