package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.internal.watch.WatchedFetch;
import dev.loadline.processor.source.Header;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/**
 * Keeps a watch's LOAD from a text file that ends inside a key. If its writer has only stalled, the
 * last row would go under the wrong key, perhaps over another row, and stay after the rest has
 * come.
 */
final class CutKeyCheck {
  private static final int LAST_BYTES = 256;

  /** A line, a quoted cell or a JSON value has ended. UTF-16 and UTF-32 add zero bytes. */
  private static final Pattern CLOSED = Pattern.compile("[\\r\\n\"}\\]][ \\t\\x00]*\\z");

  private CutKeyCheck() {}

  static void run(FoundFile file, Header header, WatchedFetch watchedFetch) {
    String last = header.fields().isEmpty() ? "" : header.fields().getLast();
    // An object appears whole.
    if (file.isLocal() && watchedFetch.keepsWrongKeysFrom(last) && endsInsideACell(file)) {
      throw FileErrors.of(
          ErrorCode.SOURCE_FAILED,
          file.name(),
          "ends in %s with no line end, so its last key may be cut short. Nothing was loaded. It is tried again when it changes. Have the sender end the last line, or require a marker, or rename files into place and set waitAfterLastChange: 0s."
              .formatted(Names.quote(last)));
    }
  }

  /** Compressed and binary files show by themselves that they are cut. */
  private static boolean endsInsideACell(FoundFile file) {
    try (InputStream first = file.open(0);
        InputStream last = file.open(Math.max(0, file.stamp().size() - LAST_BYTES))) {
      byte[] start = first.readNBytes(BinaryKind.TELLING_BYTES);
      String end = new String(last.readNBytes(LAST_BYTES), ISO_8859_1);
      return Compression.of(start).isEmpty()
          && BinaryKind.of(start).isEmpty()
          && !CLOSED.matcher(end).find();
    } catch (IOException e) {
      file.checkUnchanged();
      throw FileErrors.unreadable(file.name(), e);
    }
  }
}
