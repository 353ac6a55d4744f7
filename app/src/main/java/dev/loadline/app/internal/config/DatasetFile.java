package dev.loadline.app.internal.config;

import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.connectors.files.S3;
import dev.loadline.processor.dataset.Dataset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A dataset file, read and checked. Its paths are absolute.
 *
 * @param broker the external one of {@code kafka}, or else the embedded one
 * @param http empty if the file mentions neither it nor {@code postgres}
 * @param warnings what is allowed but likely a mistake, each as {@code loadline.yaml:12: ...}
 */
public record DatasetFile(
    Path file,
    Dataset dataset,
    Path dataDir,
    NodeSettings.Broker broker,
    Optional<HttpSettings> http,
    List<String> warnings) {

  /** What it takes to find a dataset's running node. */
  public record Location(Path dataDir, boolean embeddedBroker, boolean hasTokens) {}

  /**
   * Reads the file, after running the plug-ins beside it.
   *
   * @throws ConfigException with all the problems that can be told apart
   */
  public static DatasetFile read(Path file, Map<String, String> environment) {
    return read(file, environment, DatasetReader::datasetFile);
  }

  /**
   * Reads only the location. It loads no plug-in, and needs no variable but those in {@code
   * dataDir}.
   *
   * @throws ConfigException if the file is not YAML, or its {@code dataDir} is wrong
   */
  public static Location locate(Path file, Map<String, String> environment) {
    return read(file, environment, DatasetReader::location);
  }

  /**
   * Reads only what a caller shows to a node and trusts, as far as the environment fills it.
   *
   * @throws ConfigException if the file is not YAML
   */
  public static Credentials credentials(Path file, Map<String, String> environment) {
    return read(file, environment, DatasetReader::credentials);
  }

  /**
   * Reads only where its {@code s3://} paths lead.
   *
   * @throws ConfigException if the file is not YAML, or its {@code s3} is wrong
   */
  public static S3 s3(Path file, Map<String, String> environment) {
    return read(file, environment, DatasetReader::s3);
  }

  private static <T> T read(
      Path file, Map<String, String> environment, Function<DatasetReader, T> part) {
    Path absolute = file.toAbsolutePath().normalize();
    Problems problems = new Problems(absolute);
    try {
      Setting root = Setting.root(YamlText.read(absolute), environment, problems);
      T result = part.apply(new DatasetReader(absolute, root, problems));
      if (problems.count() == 0) {
        return result;
      }
    } catch (Mistake mistake) {
      problems.report(mistake);
    }
    throw problems.exception();
  }
}
