package dev.loadline.processor.internal.storage;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key in a bucket, such as {@code s3://bucket/trades/a.csv}, or some of its names. It is only a
 * name: its {@link Storage} reads and writes it, and {@link Files} refuses it.
 *
 * @param bucket empty for a relative path
 */
public record ObjectPath(Storage storage, String bucket, List<String> names) implements Path {
  public static final String SCHEME = "s3://";
  private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9][\\w.-]{1,253}[A-Za-z0-9]");

  public static boolean isUrl(String text) {
    return text.startsWith(SCHEME);
  }

  /**
   * Reads a URL, in which nothing is escaped, or else a relative path.
   *
   * @throws InvalidPathException if the URL has no bucket
   */
  public static ObjectPath parse(Storage storage, String text) {
    String bucket = isUrl(text) ? bucketOf(text) : "";
    String key = isUrl(text) ? text.substring(SCHEME.length() + bucket.length()) : text;
    return new ObjectPath(
        storage, bucket, Stream.of(key.split("/")).filter(name -> !name.isEmpty()).toList());
  }

  /** Its failure does not repeat the URL, in which someone may have put a password. */
  public static String bucketOf(String url) {
    String bucket = url.substring(SCHEME.length()).split("/", -1)[0];
    if (!BUCKET.matcher(bucket).matches()) {
      throw new InvalidPathException(
          "s3://bucket/folder",
          "After s3:// comes a bucket's name, with no placeholder, wildcard or password, as in");
    }
    return bucket;
  }

  public String key() {
    return String.join("/", names);
  }

  @Override
  public boolean isAbsolute() {
    return !bucket.isEmpty();
  }

  @Override
  public @Nullable Path getRoot() {
    return isAbsolute() ? with(List.of()) : null;
  }

  @Override
  public @Nullable Path getFileName() {
    return names.isEmpty() ? null : getName(names.size() - 1);
  }

  @Override
  public @Nullable Path getParent() {
    return names.size() > (isAbsolute() ? 0 : 1) ? with(names.subList(0, names.size() - 1)) : null;
  }

  @Override
  public int getNameCount() {
    return names.size();
  }

  @Override
  public Path getName(int index) {
    return subpath(index, index + 1);
  }

  @Override
  public Path subpath(int from, int to) {
    return new ObjectPath(storage, "", names.subList(from, to));
  }

  @Override
  public boolean startsWith(Path other) {
    return other instanceof ObjectPath start
        && start.names.size() <= names.size()
        && start.equals(with(names.subList(0, start.names.size())));
  }

  @Override
  public boolean startsWith(String other) {
    return startsWith(parse(storage, other));
  }

  @Override
  public boolean endsWith(Path other) {
    int extra = names.size() - other.getNameCount();
    return equals(other) || (extra >= 0 && other.equals(subpath(extra, names.size())));
  }

  @Override
  public boolean endsWith(String other) {
    return endsWith(parse(storage, other));
  }

  @Override
  public Path normalize() {
    List<String> normal = new ArrayList<>();
    for (String name : names) {
      if (name.equals("..") && !normal.isEmpty() && !normal.getLast().equals("..")) {
        normal.removeLast();
      } else if (!name.equals(".") && !(name.equals("..") && isAbsolute())) {
        normal.add(name);
      }
    }
    return with(normal);
  }

  @Override
  public Path resolve(Path other) {
    return other.isAbsolute() ? other : resolve(other.toString());
  }

  /** A slash at the start leads to the top of the bucket. */
  @Override
  public ObjectPath resolve(String other) {
    ObjectPath rest = parse(storage, other);
    if (rest.isAbsolute()) {
      return rest;
    }
    List<String> all = new ArrayList<>(other.startsWith("/") ? List.of() : names);
    all.addAll(rest.names);
    return with(all);
  }

  @Override
  public Path resolveSibling(String other) {
    return resolveSibling(parse(storage, other));
  }

  @Override
  public Path relativize(Path other) {
    if (!(other instanceof ObjectPath below) || !below.startsWith(this)) {
      throw new IllegalArgumentException(other + " does not lie in " + this);
    }
    return below.subpath(names.size(), below.names.size());
  }

  @Override
  public URI toUri() {
    try {
      return new URI("s3", bucket, "/" + key(), null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Path toAbsolutePath() {
    return this;
  }

  @Override
  public Path toRealPath(LinkOption... options) {
    return normalize();
  }

  @Override
  public FileSystem getFileSystem() {
    throw notAFile();
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw notAFile();
  }

  @Override
  public int compareTo(Path other) {
    return toString().compareTo(other.toString());
  }

  @Override
  public String toString() {
    return isAbsolute() ? SCHEME + bucket + (names.isEmpty() ? "" : "/" + key()) : key();
  }

  private ObjectPath with(List<String> others) {
    return new ObjectPath(storage, bucket, others);
  }

  private ProviderMismatchException notAFile() {
    return new ProviderMismatchException(this + " is in S3, and not on a file system.");
  }
}
