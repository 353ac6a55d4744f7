package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A test with a dataset file in a folder of its own. */
abstract class InFolder {

  /** A whole dataset on four lines, so that what a test adds starts on line 5. */
  static final String START =
      """
      name: risk
      tables:
        Trades: {columns: {Day: date, Id: string, Pv: double}, key: [Day, Id], partitionBy: Day}
        Days: {columns: {Day: date}, key: Day, partitionBy: Day}
      """;

  @TempDir Path folder;
  final Map<String, String> environment = new HashMap<>();

  Path file() {
    return folder.resolve("loadline.yaml");
  }

  Path write(String yaml) {
    try {
      return Files.writeString(file(), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  DatasetFile read(String yaml) {
    return DatasetFile.read(write(yaml), environment);
  }

  /** The problems' lines, each without the file's name: {@code 12: ...}. */
  List<String> problems(String yaml) {
    write(yaml);
    return problems();
  }

  List<String> problems() {
    ConfigException refusal =
        catchThrowableOfType(ConfigException.class, () -> DatasetFile.read(file(), environment));
    return refusal == null
        ? List.of()
        : refusal.getMessage().lines().map(l -> l.replaceFirst("^loadline.yaml: ?", "")).toList();
  }
}
