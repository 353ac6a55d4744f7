package dev.loadline.app.internal.broker;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.loadline.app.internal.protocol.SecretFile;
import dev.loadline.store.internal.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/**
 * The broker's folder, held by one broker at a time.
 *
 * <pre>
 * lock         held while the broker runs; Kafka takes its own only after it has begun to write
 * password     of the broker's one user
 * log/         Kafka's data, which appears formatted or not at all
 * formatting/  what becomes log/, or what a kill left of that
 * </pre>
 */
final class BrokerFolder implements AutoCloseable {

  /** Closing a second channel to a lock file would drop this process's lock on it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private BrokerFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static BrokerFolder lock(Path folder) throws IOException {
    Path root = PrivateFiles.folder(folder).toRealPath();
    if (root.toString().contains(",")) {
      throw new BrokerStartException(
          "Kafka cannot keep its data in %s, since the path has a comma. Choose another data folder."
              .formatted(root),
          null);
    }
    if (!HELD.add(root)) {
      throw inUse(root);
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
      if (channel.tryLock() == null) {
        throw inUse(root);
      }
      return new BrokerFolder(root, channel);
    } catch (IOException | RuntimeException e) {
      Utils.closeQuietly(channel, "the broker's lock file");
      HELD.remove(root);
      throw e;
    }
  }

  String password() {
    return SecretFile.readOrCreate(root.resolve("password")).reveal();
  }

  /** Kafka's log folder, formatted at the first call. */
  Path formattedLog() throws Exception {
    Path log = root.resolve("log");
    if (!Files.exists(log)) {
      Path draft = root.resolve("formatting");
      Utils.delete(draft.toFile());
      LogFormatter.format(draft, Uuid.randomUuid().toString(), BrokerSettings.NODE_ID);
      Utils.atomicMoveWithFallback(draft, log);
    }
    return log;
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      HELD.remove(root);
    }
  }

  private static BrokerStartException inUse(Path root) {
    return new BrokerStartException(
        "Another embedded broker is using %s. Stop it, or choose another data folder."
            .formatted(root),
        null);
  }
}
