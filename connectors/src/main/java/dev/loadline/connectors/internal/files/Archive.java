package dev.loadline.connectors.internal.files;

import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.watch.ledger.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;

/** Moves a topic's files to its watch's archive, and back. It moves none while they are read. */
public final class Archive {
  /** How long the writer of a file that was copied to the archive may stall. */
  private static final Duration ORIGINALS_STAY = Duration.ofDays(1);

  private final TopicLocation location;
  private final RootFolder folder;
  private final Lock moves;

  Archive(TopicLocation location, RootFolder folder, Lock moves) {
    this.location = location;
    this.folder = folder;
    this.moves = moves;
  }

  /** Creates the archive's folder, unless it has had files, which would then seem to be lost. */
  public void prepare(boolean hasHadFiles) {
    Path archive = location.archive().orElseThrow();
    try {
      if (hasHadFiles) {
        location.checkArchive();
      } else {
        location.createArchive();
      }
    } catch (IOException e) {
      throw FileErrors.unwritable(archive.toString(), "cannot be created as the archive", e);
    }
  }

  /** Moves a loaded file there. False if it has to wait, since the topic is being read. */
  public boolean add(FoundFile file) {
    if (!moves.tryLock()) {
      return false;
    }
    try (ArchiveMove archiving = new ArchiveMove(file, location.archived(file.path()))) {
      location.checkArchive();
      archiving.run();
      return true;
    } catch (IOException e) {
      throw FileErrors.unwritable(file.name(), "is loaded, but cannot be moved to the archive", e);
    } finally {
      moves.unlock();
    }
  }

  /**
   * Brings an archived file back if its writer has gone on, and removes an original that has been
   * quiet for long enough. An object has neither.
   *
   * @return where the file is, if it was brought back
   */
  public Optional<Path> followUp(Ledger.File loaded, Instant now) {
    Path path = RootFolder.resolve(location.base(), loaded.name());
    if (!Storage.isLocal(path)) {
      return Optional.empty();
    }
    try {
      Optional<FoundFile> moved =
          sameFileAt(location.archived(path), loaded)
              .or(() -> sameFileAt(ArchiveMove.originalOf(path), loaded));
      if (moved.isEmpty()) {
        return Optional.empty();
      }
      if (isWrittenSince(moved.get(), loaded.entry())) {
        return Optional.of(path).filter(own -> bringBack(moved.get(), own));
      }
      if (!location.isInArchive(moved.get().path())
          && moved.get().changed().plus(ORIGINALS_STAY).isBefore(now)) {
        Files.deleteIfExists(moved.get().path());
      }
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.unwritable(
          loaded.name(), "is archived, but its original cannot be removed", e);
    }
  }

  private Optional<FoundFile> sameFileAt(Path place, Ledger.File loaded) {
    return Storage.isLocal(place) && Files.exists(place)
        ? folder
            .file(place, Map.of())
            .filter(file -> file.stamp().inode() == loaded.entry().stamp().inode())
        : Optional.empty();
  }

  private static boolean isWrittenSince(FoundFile file, Ledger.Entry entry) {
    FileStamp was = entry.stamp();
    return file.stamp().size() != was.size()
        || (file.stamp().modified() != was.modified()
            && !file.checksum().equals(Optional.of(entry.checksum())));
  }

  private boolean bringBack(FoundFile moved, Path path) {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) || !moves.tryLock()) {
      return false;
    }
    try {
      return ArchiveMove.bringBack(moved.path(), path);
    } catch (IOException e) {
      throw FileErrors.unwritable(
          folder.nameOf(path), "was written to after it was archived, but cannot be moved back", e);
    } finally {
      moves.unlock();
    }
  }
}
