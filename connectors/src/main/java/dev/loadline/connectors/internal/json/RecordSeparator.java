package dev.loadline.connectors.internal.json;

import dev.loadline.connectors.internal.json.RecordParser.Start;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes between two records of an array, from one's closing brace through the next one's first
 * name. Where they come again, a record most likely ends.
 */
final class RecordSeparator {

  private static final int LONGEST = 200;

  private final byte[] separator;

  private RecordSeparator(byte[] separator) {
    this.separator = separator;
  }

  /** That before the last of these records, unless it also comes where none of them starts. */
  static @Nullable RecordSeparator of(byte[] bytes, int length, List<Start> starts) {
    int opening = starts.size() < 2 ? 0 : starts.getLast().at();
    int from = opening - 1;
    while (from >= 0 && (bytes[from] == ',' || (bytes[from] >= 0 && bytes[from] <= ' '))) {
      from--;
    }
    JsonScanner scanner = new JsonScanner(bytes, length, true);
    scanner.at = opening;
    if (from < 0 || bytes[from] != '}' || !scanner.skip('{') || scanner.peek() != '"') {
      return null;
    }
    scanner.skipString();
    if (scanner.at - from > LONGEST) {
      return null;
    }
    RecordSeparator separator = new RecordSeparator(Arrays.copyOfRange(bytes, from, scanner.at));
    int record = starts.size() - 1;
    for (int end = separator.lastEnd(bytes, length); end > 0; end = separator.lastEnd(bytes, end)) {
      int start = end - 1 + opening - from;
      while (record > 0 && starts.get(record).at() > start) {
        record--;
      }
      if (starts.get(record).at() != start) {
        return null;
      }
    }
    return separator;
  }

  /** Just after the closing brace of the last seam within so many bytes, or 0 if there is none. */
  int lastEnd(byte[] bytes, int length) {
    for (int at = length - separator.length; at >= 0; at--) {
      if (bytes[at] == '}'
          && Arrays.equals(separator, 0, separator.length, bytes, at, at + separator.length)) {
        return at + 1;
      }
    }
    return 0;
  }
}
