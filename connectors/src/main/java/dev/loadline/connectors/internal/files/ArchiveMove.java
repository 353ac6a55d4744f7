package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Moves one loaded file to its place in the archive. The version that is there first gets a second
 * name, {@code name.~1~}, {@code name.~2~} and so on, and is then replaced in one rename. So the
 * plain name never vanishes. The file leaves its folder last, so after a crash at any point it is
 * enough to start again.
 *
 * <p>A node may stand still between any two steps, while the segment's next owner archives this
 * file and later ones. So a copy is staged under a name of its own, and each run first removes the
 * copies of other runs, which then cannot be published.
 *
 * <p>An object appears whole, and is copied and deleted at one version, so it needs no stage.
 */
final class ArchiveMove implements Closeable {
  private static final Pattern OLDER_VERSION = Pattern.compile(".*\\.~[0-9]+~", Pattern.DOTALL);

  /** False if there is no more to do. */
  interface Step {
    boolean run() throws IOException;
  }

  private final FoundFile file;
  private final Path target;
  private final Path stage;
  private final Path copy;
  private @Nullable InputStream loadedBytes;
  private @Nullable Path olderVersion;
  private boolean staged;

  ArchiveMove(FoundFile file, Path target) {
    this.file = file;
    this.target = target;
    stage = hiddenBeside(target, ".staged");
    copy = stage.resolve(UUID.randomUUID().toString());
  }

  static boolean isOlderVersion(Path path) {
    return OLDER_VERSION.matcher(path.toString()).matches();
  }

  /** Where a file waits that was copied to the archive, since its writer may still have it open. */
  static Path originalOf(Path path) {
    return hiddenBeside(path, ".original");
  }

  /** Gives a file its name in the watched folder again, unless a newer one has that. */
  static boolean bringBack(Path from, Path path) throws IOException {
    Files.createDirectories(Objects.requireNonNull(path.getParent()));
    try {
      if (link(path, from)) {
        Files.delete(from);
      } else {
        Files.move(from, path);
      }
      return true;
    } catch (FileAlreadyExistsException newer) {
      return false;
    }
  }

  /** Leaves a file that has changed where it is. */
  void run() throws IOException {
    for (Step step : steps()) {
      if (!perform(step)) {
        return;
      }
    }
  }

  List<Step> steps() {
    return List.of(
        this::open,
        this::removeOtherCopies,
        this::chooseOlderVersion,
        this::keepOlderVersion,
        file::isUnchanged,
        this::rename,
        this::stageCopy,
        file::isUnchanged,
        this::publishCopy,
        file::isUnchanged,
        this::hideOriginal);
  }

  /** A step that misses a file is no failure if another node has archived this one meanwhile. */
  boolean perform(Step step) throws IOException {
    try {
      return step.run();
    } catch (NoSuchFileException e) {
      if (file.isUnchanged()) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    if (loadedBytes != null) {
      loadedBytes.close();
    }
    if (staged) {
      Files.deleteIfExists(copy);
      try {
        Files.deleteIfExists(stage);
      } catch (DirectoryNotEmptyException inUse) {
        // The run that is using it removes it.
      }
    }
  }

  private boolean open() throws IOException {
    if (mayRename()) {
      loadedBytes = file.open(0);
    }
    return file.isUnchanged();
  }

  private boolean mayRename() {
    return file.isLocal() && Storage.isLocal(target);
  }

  private boolean removeOtherCopies() throws IOException {
    if (!Storage.isLocal(target)) {
      return true;
    }
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    if (Files.exists(stage)) {
      staged = true;
      try (Stream<Path> copies = Files.list(stage)) {
        for (Path other : copies.toList()) {
          Files.deleteIfExists(other);
        }
      }
    }
    return true;
  }

  private boolean chooseOlderVersion() throws IOException {
    if (exists(target) && !haveSameBytes(file.path(), target)) {
      int next = 1;
      while (exists(version(next))) {
        next++;
      }
      boolean isKept = next > 1 && haveSameBytes(version(next - 1), target);
      olderVersion = isKept ? null : version(next);
    }
    return true;
  }

  private boolean keepOlderVersion() throws IOException {
    try {
      if (olderVersion != null && !Storage.isLocal(target)) {
        Storage.of(target).copy(target, stampOf(target), olderVersion);
      } else if (olderVersion != null && !link(olderVersion, target)) {
        copyToStage(target);
        Files.move(copy, olderVersion);
      }
    } catch (FileAlreadyExistsException e) {
      if (file.isUnchanged()) {
        throw e;
      }
    }
    return true;
  }

  /** Goes on if the file has to be copied, as to another file system. */
  private boolean rename() throws IOException {
    if (!mayRename() || Files.isSymbolicLink(file.path())) {
      return true;
    }
    try {
      Files.move(file.path(), target, ATOMIC_MOVE);
    } catch (AtomicMoveNotSupportedException e) {
      return true;
    }
    if (FileStatus.of(target).stamp().inode() != file.stamp().inode()) {
      // A new delivery took the name at the last moment, so the two change places.
      Files.copy(Objects.requireNonNull(loadedBytes), freeCopy());
      force(copy);
      if (bringBack(target, file.path())) {
        publishCopy();
      }
    }
    return false;
  }

  private boolean stageCopy() throws IOException {
    if (mayRename()) {
      copyToStage(file.path());
    } else if (Storage.isLocal(target)) {
      Storage.of(copy).copy(file.path(), file.stamp(), freeCopy());
    }
    return true;
  }

  private boolean publishCopy() throws IOException {
    if (!Storage.isLocal(target)) {
      Storage.of(target).copy(file.path(), file.stamp(), target);
      return true;
    }
    Files.move(copy, target, ATOMIC_MOVE);
    if (FileStatus.UNIX) {
      force(Objects.requireNonNull(target.getParent()));
    }
    return true;
  }

  private boolean hideOriginal() throws IOException {
    if (!file.isLocal()) {
      Storage.of(file.path()).delete(file.path(), file.stamp());
      return false;
    }
    Path original = originalOf(file.path());
    Files.move(file.path(), original, ATOMIC_MOVE);
    if (FileStatus.of(original).stamp().inode() != file.stamp().inode()) {
      bringBack(original, file.path());
    }
    return false;
  }

  private void copyToStage(Path from) throws IOException {
    Files.copy(from, freeCopy(), COPY_ATTRIBUTES);
    force(copy);
  }

  private Path freeCopy() throws IOException {
    staged = true;
    Files.createDirectories(stage);
    Files.deleteIfExists(copy);
    return copy;
  }

  private static boolean exists(Path path) throws IOException {
    return Storage.isLink(path) || Storage.of(path).stat(path).isPresent();
  }

  private static FileStamp stampOf(Path path) throws IOException {
    return Storage.of(path)
        .stat(path)
        .orElseThrow(() -> new NoSuchFileException(path.toString()))
        .stamp();
  }

  private static boolean haveSameBytes(Path one, Path other) throws IOException {
    FileStamp first = stampOf(one);
    FileStamp second = stampOf(other);
    try (InputStream these = Storage.of(one).read(one, first, 0);
        InputStream those = Storage.of(other).read(other, second, 0)) {
      return first.size() == second.size() && IOUtils.contentEquals(these, those);
    }
  }

  private Path version(int number) {
    return target.resolveSibling(target.getFileName() + ".~" + number + "~");
  }

  /** False where links are refused: on some file systems, and for other users' files. */
  private static boolean link(Path name, Path existing) throws IOException {
    try {
      Files.createLink(name, existing);
      return true;
    } catch (FileAlreadyExistsException | NoSuchFileException e) {
      throw e;
    } catch (FileSystemException refused) {
      return false;
    }
  }

  private static Path hiddenBeside(Path path, String end) {
    UUID own = UUID.nameUUIDFromBytes(String.valueOf(path.getFileName()).getBytes(UTF_8));
    return path.resolveSibling(".loadline-" + own + end);
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
