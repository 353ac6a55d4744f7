package dev.loadline.connectors.internal.s3;

import dev.loadline.connectors.internal.s3.S3Requests.Listed;
import dev.loadline.connectors.internal.s3.S3Requests.Page;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.store.internal.codec.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Objects as files, and the starts of keys as folders. Every stamp comes from a listing, since a
 * HEAD request has a coarser time and does not tell a missing bucket from a missing key.
 */
public final class S3Storage implements Storage {
  private static final int PAGE_KEYS = 1000;

  /** Fewer files of a folder are asked for one by one. */
  private static final int WORTH_A_LISTING = 4;

  private static final long LARGEST_COPY = 5_000_000_000L;
  private static final FileStatus FOLDER = new FileStatus(true, false, new FileStamp(0, 0, 0, 0));

  private final S3Settings settings;
  private @Nullable S3Requests requests;

  public S3Storage(S3Settings settings) {
    this.settings = settings;
  }

  @Override
  public Stream<Entry> list(Path folder, String start) throws IOException {
    return entries((ObjectPath) folder, start, false);
  }

  @Override
  public Stream<Entry> scan(Path folder) throws IOException {
    return entries((ObjectPath) folder, "", true);
  }

  @Override
  public List<Entry> entriesAt(List<Path> paths) throws IOException {
    Map<Path, NavigableSet<String>> folders = new HashMap<>();
    for (Path path : paths) {
      folders
          .computeIfAbsent(path.getParent(), folder -> new TreeSet<>())
          .add(String.valueOf(path.getFileName()));
    }
    Map<Path, Entry> listed = new HashMap<>();
    for (Map.Entry<Path, NavigableSet<String>> folder : folders.entrySet()) {
      NavigableSet<String> names = folder.getValue();
      if (names.size() >= WORTH_A_LISTING) {
        String start = StringUtils.getCommonPrefix(names.first(), names.last());
        // Half of a surrogate pair is no start of a key.
        Storage.entriesOf(folder.getKey(), start.replaceFirst("\\p{Cs}\\z", "")).stream()
            .filter(entry -> !FOLDER.equals(entry.listed()))
            .forEach(entry -> listed.put(entry.path(), entry));
      }
    }
    return paths.stream().map(path -> listed.getOrDefault(path, Entry.at(path))).toList();
  }

  @Override
  public Optional<FileStatus> stat(Path path) throws IOException {
    return find((ObjectPath) path).map(Listed::status);
  }

  @Override
  public InputStream read(Path file, FileStamp version, long from) throws IOException {
    return new RangeStream(requests(), (ObjectPath) file, version, from);
  }

  @Override
  public byte[] readUpTo(Path file, int mostBytes) throws IOException {
    return requests().getUpTo((ObjectPath) file, mostBytes);
  }

  @Override
  public void put(Path file, InputStream bytes, long size) throws IOException {
    requests().put((ObjectPath) file, bytes, size);
  }

  @Override
  public void copy(Path from, FileStamp version, Path to) throws IOException {
    if (equals(Storage.of(from)) && version.size() <= LARGEST_COPY) {
      Listed source =
          find((ObjectPath) from, version)
              .orElseThrow(() -> new NoSuchFileException(from.toString()));
      requests().copy((ObjectPath) from, source.tag(), (ObjectPath) to);
    } else {
      Storage.super.copy(from, version, to);
    }
  }

  @Override
  public void delete(Path file) throws IOException {
    requests().delete((ObjectPath) file, ((ObjectPath) file).key(), null);
  }

  @Override
  public void delete(Path file, FileStamp version) throws IOException {
    Optional<Listed> found = find((ObjectPath) file, version);
    if (found.isPresent()) {
      requests().delete((ObjectPath) file, found.get().key(), found.get().tag());
    }
  }

  @Override
  public void deleteFolder(Path folder) throws IOException {
    try (Stream<Listed> keys = keys((ObjectPath) folder, "", true)) {
      for (Listed object : keys.toList()) {
        requests().delete((ObjectPath) folder, object.key(), null);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public <T> Future<T> start(Callable<T> request) {
    return RequestThreads.start(request);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof S3Storage s3 && settings.equals(s3.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  /** A key comes before all others that start with it. */
  private Optional<Listed> find(ObjectPath file) throws IOException {
    return requests().list(file, file.key(), false, 1, null).keys().stream()
        .filter(first -> first.key().equals(file.key()))
        .findFirst();
  }

  private Optional<Listed> find(ObjectPath file, FileStamp version) throws IOException {
    return find(file).filter(one -> one.status() != null && one.status().stamp().equals(version));
  }

  /** It leaves out what no path can name: a folder's marker, and an empty, . or .. name. */
  private Stream<Entry> entries(ObjectPath folder, String start, boolean deep) throws IOException {
    int known = prefixOf(folder).length();
    return keys(folder, start, deep)
        .mapMulti(
            (listed, entries) -> {
              String name = listed.key().substring(known);
              ObjectPath path = (ObjectPath) folder.resolve("./" + name).normalize();
              if (!name.isEmpty()
                  && listed.key().equals(listed.status() == null ? prefixOf(path) : path.key())) {
                entries.accept(
                    new Entry(path, Objects.requireNonNullElse(listed.status(), FOLDER)));
              }
            });
  }

  /** A page is asked for once the one before it is used up. */
  private Stream<Listed> keys(ObjectPath folder, String start, boolean deep) throws IOException {
    S3Requests s3 = requests();
    String prefix = prefixOf(folder) + start;
    UnaryOperator<@Nullable Page> following =
        page -> {
          try {
            return page == null || page.next() == null
                ? null
                : s3.list(folder, prefix, deep, PAGE_KEYS, page.next());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    return Stream.iterate(
            s3.list(folder, prefix, deep, PAGE_KEYS, null), Objects::nonNull, following)
        .flatMap(page -> Objects.requireNonNull(page).keys().stream());
  }

  private static String prefixOf(ObjectPath folder) {
    return folder.names().isEmpty() ? "" : folder.key() + "/";
  }

  private synchronized S3Requests requests() throws StorageException {
    if (requests == null) {
      requests = new S3Requests(settings);
    }
    return requests;
  }
}
