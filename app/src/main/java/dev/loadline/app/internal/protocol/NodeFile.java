package dev.loadline.app.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.zip.CRC32C;

/**
 * How clients find a node: {@code node.properties} in its data folder. A killed node leaves it
 * behind, so it counts only if the node at the address has the same id.
 *
 * @param id see {@link Protocol#NODE_HEADER}
 * @param checksum of the dataset file as the node started; empty if it could not be read
 */
public record NodeFile(URI url, String id, String dataset, Path datasetFile, String checksum) {

  private static final String NAME = "node.properties";

  /** Empty if the file is missing or damaged. */
  public static Optional<NodeFile> read(Path dataDir) {
    Properties fields = new Properties();
    try (Reader reader = Files.newBufferedReader(dataDir.resolve(NAME), UTF_8)) {
      fields.load(reader);
      if (!fields.keySet().containsAll(List.of("url", "id", "dataset", "datasetFile"))) {
        return Optional.empty();
      }
      return Optional.of(
          new NodeFile(
              URI.create(fields.getProperty("url")),
              fields.getProperty("id"),
              fields.getProperty("dataset"),
              Path.of(fields.getProperty("datasetFile")),
              fields.getProperty("checksum", "")));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public static void delete(Path dataDir) {
    try {
      Files.deleteIfExists(dataDir.resolve(NAME));
    } catch (IOException e) {
      throw new UncheckedIOException(dataDir.resolve(NAME) + " could not be removed", e);
    }
  }

  public static String checksumOf(Path datasetFile) {
    try {
      CRC32C checksum = new CRC32C();
      checksum.update(Files.readAllBytes(datasetFile));
      return Long.toHexString(checksum.getValue());
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Whether the dataset file has been edited since the node started. */
  public boolean isOutdated() {
    return !checksum.isEmpty() && !checksum.equals(checksumOf(datasetFile));
  }

  public void write(Path dataDir) {
    Properties fields = new Properties();
    fields.setProperty("url", url.toString());
    fields.setProperty("id", id);
    fields.setProperty("dataset", dataset);
    fields.setProperty("datasetFile", datasetFile.toString());
    fields.setProperty("checksum", checksum);
    Path draft = dataDir.resolve(NAME + ".new");
    try {
      try (Writer writer = Files.newBufferedWriter(draft, UTF_8)) {
        fields.store(writer, "The node that was last started on this folder");
      }
      Files.move(draft, dataDir.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(dataDir.resolve(NAME) + " could not be written", e);
    }
  }
}
