package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.output.Text;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.connectors.files.S3;
import dev.loadline.connectors.internal.files.PathPattern;
import dev.loadline.processor.internal.storage.ObjectPath;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which dataset a verb is about, and what overrides its file. */
final class DatasetOptions {
  private static final Path DEFAULT_FILE = Path.of("loadline.yaml");

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The dataset file. Default: ./loadline.yaml")
  Path file = DEFAULT_FILE;

  @Option(names = "--data-dir", paramLabel = "DIR", description = "Overrides the file's dataDir.")
  @Nullable Path dataDir;

  @Option(
      names = "--http-port",
      paramLabel = "N",
      description = "The HTTP port of a node that this starts; 0 picks a free one.")
  @Nullable Port httpPort;

  Path absoluteFile() {
    return file.toAbsolutePath().normalize();
  }

  /** The options with which another call finds the same data folder, each after a space. */
  String asTyped() {
    return (file.equals(DEFAULT_FILE) ? "" : " -c " + Text.shellWord(file.toString()))
        + (dataDir == null ? "" : " --data-dir " + Text.shellWord(dataDir.toString()));
  }

  DatasetFile read(Console console) {
    return DatasetFile.read(file, console.environment());
  }

  /** Reads only as much of the file as it takes to find a running node. */
  DatasetFile.Location locate(Console console) {
    DatasetFile.Location stated = DatasetFile.locate(file, console.environment());
    return new DatasetFile.Location(
        dataDirOr(stated.dataDir()), stated.embeddedBroker(), stated.hasTokens());
  }

  /** A local folder, or one in the dataset file's S3. With no such file, the SDK finds its S3. */
  Path folder(String name, Console console) {
    try {
      if (ObjectPath.isUrl(name)) {
        boolean stated = Files.exists(file) || !file.equals(DEFAULT_FILE);
        return (stated ? DatasetFile.s3(file, console.environment()) : S3.DEFAULT).folder(name);
      }
      if (PathPattern.hasScheme(name)) {
        throw new UsageException("FOLDER must be a local folder, or s3://bucket/folder.");
      }
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new UsageException(e.getMessage() + ".");
    }
  }

  int httpPortOr(int otherwise) {
    return httpPort == null ? otherwise : httpPort.number();
  }

  HttpSettings http(DatasetFile dataset) {
    HttpSettings stated = dataset.http().orElse(HttpSettings.DEFAULT);
    return stated.withPort(httpPortOr(stated.port()));
  }

  NodeSettings settings(DatasetFile dataset, Lifetime lifetime) {
    return settings(dataset, dataset.broker(), Set.of(), lifetime);
  }

  NodeSettings settings(
      DatasetFile dataset,
      NodeSettings.Broker broker,
      Set<StreamPosition> skip,
      Lifetime lifetime) {
    return new NodeSettings(
        dataset.dataset(), dataDirOr(dataset.dataDir()), broker, skip, lifetime);
  }

  Path dataDirOr(Path stated) {
    return dataDir == null ? stated : dataDir.toAbsolutePath();
  }
}
