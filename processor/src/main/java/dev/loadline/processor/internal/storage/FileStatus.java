package dev.loadline.processor.internal.storage;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;

/** What is at a path, or where its link leads. */
public record FileStatus(boolean isFolder, boolean isFile, FileStamp stamp) {
  public static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private static final int KIND_BITS = 0xF000;
  private static final int FOLDER = 0x4000;
  private static final int FILE = 0x8000;

  /** Of a local path. */
  public static FileStatus of(Path path) throws IOException {
    if (!UNIX) {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      long modified = file.lastModifiedTime().to(NANOSECONDS);
      long identity = file.creationTime().to(NANOSECONDS);
      return new FileStatus(
          file.isDirectory(),
          file.isRegularFile(),
          new FileStamp(file.size(), modified, modified, identity));
    }
    Map<String, Object> file =
        Files.readAttributes(path, "unix:mode,size,lastModifiedTime,ctime,ino");
    long kind = number(file, "mode") & KIND_BITS;
    return new FileStatus(
        kind == FOLDER,
        kind == FILE,
        new FileStamp(
            number(file, "size"),
            number(file, "lastModifiedTime"),
            number(file, "ctime"),
            number(file, "ino")));
  }

  public static Path mountPointOf(Path path) throws IOException {
    Path top = path.toRealPath();
    while (top.getParent() != null && deviceOf(top).equals(deviceOf(top.getParent()))) {
      top = top.getParent();
    }
    return top;
  }

  private static Object deviceOf(Path path) throws IOException {
    return UNIX ? Files.getAttribute(path, "unix:dev") : "";
  }

  private static long number(Map<String, Object> attributes, String name) {
    Object value = Objects.requireNonNull(attributes.get(name), name);
    return value instanceof FileTime time ? time.to(NANOSECONDS) : ((Number) value).longValue();
  }
}
