package dev.loadline.processor.internal.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** The file system. */
final class LocalStorage implements Storage {
  static final LocalStorage INSTANCE = new LocalStorage();

  private LocalStorage() {}

  @Override
  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  public Stream<Entry> list(Path folder, String start) throws IOException {
    try {
      return Files.list(folder)
          .filter(path -> start.isEmpty() || String.valueOf(path.getFileName()).startsWith(start))
          .map(Entry::at);
    } catch (NoSuchFileException absent) {
      return Stream.empty();
    }
  }

  @Override
  public Optional<FileStatus> stat(Path path) throws IOException {
    try {
      return Optional.of(FileStatus.of(path));
    } catch (NoSuchFileException e) {
      if (Files.isSymbolicLink(path)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  @Override
  public InputStream read(Path file, FileStamp version, long from) throws IOException {
    InputStream bytes = Files.newInputStream(file);
    long unused = bytes.skip(from);
    return bytes;
  }

  @Override
  public byte[] readUpTo(Path file, int mostBytes) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return bytes.readNBytes(mostBytes);
    }
  }

  /** It never writes into a file that exists, which may have other names. */
  @Override
  public void put(Path file, InputStream bytes, long size) throws IOException {
    Path folder = createFolder(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    Path draft = folder.resolve(".loadline-" + UUID.randomUUID() + ".tmp");
    try {
      try (FileChannel out =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        if (bytes.transferTo(Channels.newOutputStream(out)) != size) {
          throw new IOException("its source changed while it was copied");
        }
        out.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    DurableFiles.sync(folder);
  }

  @Override
  public void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }

  @Override
  public void deleteFolder(Path folder) throws IOException {
    DurableFiles.delete(folder);
  }

  @Override
  public <T> Future<T> start(Callable<T> request) {
    FutureTask<T> task = new FutureTask<>(request);
    task.run();
    return task;
  }

  private static Path createFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolder(parent);
      Files.createDirectories(folder);
      DurableFiles.sync(parent);
    }
    return folder;
  }
}
