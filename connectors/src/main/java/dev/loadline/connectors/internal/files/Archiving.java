package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.loadline.processor.internal.watch.FileStamp;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Moves one loaded file to its place in the archive. The version that is there first becomes {@code
 * name.~1~}, {@code name.~2~} and so on, so the plain name always has the newest. The file leaves
 * its folder last, so after a crash at any point it is enough to start again.
 */
record Archiving(FoundFile file, Path target) {
  private static final Pattern OLDER_VERSION = Pattern.compile(".*\\.~[0-9]+~", Pattern.DOTALL);

  static boolean isOlderVersion(Path path) {
    return OLDER_VERSION.matcher(path.toString()).matches();
  }

  /** Leaves a file that has changed where it is. */
  void run() throws IOException {
    if (!file.isUnchanged()) {
      return;
    }
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      if (Files.mismatch(file.path(), target) < 0) {
        removeOriginal();
        return;
      }
      Files.move(target, nextOlderVersion());
    }
    if (Files.isSymbolicLink(file.path()) || !rename()) {
      copy();
    }
  }

  private Path nextOlderVersion() {
    for (int version = 1; ; version++) {
      Path older = target.resolveSibling(target.getFileName() + ".~" + version + "~");
      if (!Files.exists(older, LinkOption.NOFOLLOW_LINKS)) {
        return older;
      }
    }
  }

  /** False if the archive is on another file system. */
  private boolean rename() throws IOException {
    try {
      Files.move(file.path(), target, ATOMIC_MOVE);
    } catch (AtomicMoveNotSupportedException e) {
      return false;
    }
    FileStamp moved = Stat.of(target).stamp();
    FileStamp loaded = file.stamp();
    boolean isTheLoadedOne =
        moved.inode() == loaded.inode()
            && moved.size() == loaded.size()
            && moved.modified() == loaded.modified();
    // A new delivery took the name at the last moment. It goes back, unless there is a newer yet.
    if (!isTheLoadedOne && Files.notExists(file.path())) {
      Files.move(target, file.path());
    }
    return true;
  }

  private void copy() throws IOException {
    // Other watches and nodes may be copying other files into this folder.
    UUID own = UUID.nameUUIDFromBytes(String.valueOf(target.getFileName()).getBytes(UTF_8));
    Path partial = target.resolveSibling(".loadline-" + own + ".part");
    Files.copy(file.path(), partial, REPLACE_EXISTING, COPY_ATTRIBUTES);
    force(partial);
    if (file.isUnchanged()) {
      Files.move(partial, target);
      removeOriginal();
    } else {
      Files.delete(partial);
    }
  }

  private void removeOriginal() throws IOException {
    if (Stat.UNIX) {
      force(Objects.requireNonNull(target.getParent()));
    }
    if (file.isUnchanged()) {
      Files.delete(file.path());
    }
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
