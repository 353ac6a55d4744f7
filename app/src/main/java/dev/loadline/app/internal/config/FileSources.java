package dev.loadline.app.internal.config;

import dev.loadline.processor.source.Source;
import java.nio.file.Path;
import java.util.Map;

/** Reads a source of files, of any kind. */
public final class FileSources {

  private FileSources() {}

  /**
   * Reads one that stands alone, such as {@code csv: {path: a.csv}}.
   *
   * @throws ConfigException with problems that name no file and no line
   */
  public static Source parse(String yaml, Path folder) {
    Problems problems = new Problems(folder);
    Setting topic = Setting.root(yaml, Map.of(), problems);
    Setting source = topic.entries().getFirst();
    return source
        .read(whole -> read(whole, topic.section(source.key()), folder))
        .filter(read -> problems.count() == 0)
        .orElseThrow(problems::exceptionWithoutPlaces);
  }

  static Source read(Setting source, Section topic, Path folder) {
    return switch (source.key()) {
      case "csv" -> CsvReader.read(source, topic, folder);
      case "jsonl" -> JsonReader.read(source, topic, folder);
      case "xlsx" -> XlsxReader.read(source, topic, folder);
      default -> ParquetReader.read(source, topic, folder);
    };
  }
}
