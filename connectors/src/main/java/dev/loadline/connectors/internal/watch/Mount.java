package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.Landing;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells whether a topic's folder is there, or only the empty place where it was mounted. */
final class Mount {
  private final Landing landing;
  private @Nullable Object deviceWithFiles;

  Mount(Landing landing) {
    this.landing = landing;
  }

  Optional<String> trouble() {
    try {
      Object device = landing.device();
      if (!isEmpty()) {
        deviceWithFiles = device;
      } else if (deviceWithFiles != null && !deviceWithFiles.equals(device)) {
        return Optional.of(
            Names.quote(landing.root().toString())
                + " is empty, and no longer on the file system that had its files. See if it is mounted.");
      }
      return Optional.empty();
    } catch (LoadException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private boolean isEmpty() {
    try (DirectoryStream<?> entries = Files.newDirectoryStream(landing.root())) {
      return !entries.iterator().hasNext();
    } catch (IOException e) {
      throw landing.unreadable(landing.root(), e);
    } catch (DirectoryIteratorException e) {
      throw landing.unreadable(landing.root(), Objects.requireNonNull(e.getCause()));
    }
  }
}
