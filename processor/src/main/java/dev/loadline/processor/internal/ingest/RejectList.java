package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.dataset.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A topic's bad rows, in the order of their records. Past those that are allowed it goes on
 * counting, so that one failure tells of them all.
 */
final class RejectList {
  private static final int LISTED_OF_TOO_MANY = 100;

  /** Once rows of so many characters are kept, only the start of each further one is. */
  private static final int MOST_ROW_CHARS = 16_000_000;

  private static final int START_CHARS = 100;

  private final int allowed;
  private final SourceName topic;
  private final NavigableMap<Integer, LoadError> listed = new TreeMap<>();
  private int total;
  private long rowChars;

  RejectList(int allowed, SourceName topic) {
    this.topic = topic;
    this.allowed = allowed;
  }

  /** Fails the operation at once if no {@code maxRejects} could allow so many. */
  void add(int record, LoadError error, Supplier<@Nullable String> row) {
    total++;
    listed.put(record, error);
    if (listed.size() > Math.max(LISTED_OF_TOO_MANY, allowed + 1)) {
      listed.pollLastEntry();
    }
    setRow(record, row);
    if (total > Definition.MOST_REJECTS) {
      throw tooMany(false, List.of());
    }
  }

  /** Does nothing for a record that is not listed. */
  void setRow(int record, Supplier<@Nullable String> row) {
    listed.computeIfPresent(record, (same, error) -> error.inRow(bounded(row.get())));
  }

  private @Nullable String bounded(@Nullable String row) {
    if (row == null) {
      return null;
    }
    rowChars += row.length();
    return rowChars <= MOST_ROW_CHARS || row.codePointCount(0, row.length()) <= START_CHARS
        ? row
        : row.substring(0, row.offsetByCodePoints(0, START_CHARS)) + "...";
  }

  int total() {
    return total;
  }

  NavigableMap<Integer, LoadError> listed() {
    return listed;
  }

  void requireAllowed() {
    if (total > allowed) {
      throw tooMany(true, List.of());
    }
  }

  /** A fault that stopped the reading comes after the bad rows, if they had failed the load. */
  LoadException before(LoadException fault) {
    return total > allowed && total <= Definition.MOST_REJECTS
        ? tooMany(false, fault.errors())
        : fault;
  }

  private LoadException tooMany(boolean isTotal, List<LoadError> later) {
    List<LoadError> errors = new ArrayList<>(listed.values());
    LoadError first = errors.getFirst();
    errors.set(0, first.withMessage(first.message() + " Nothing was loaded. " + remedy(isTotal)));
    errors.addAll(later);
    return new LoadException(errors);
  }

  private String remedy(boolean isTotal) {
    if (topic.isLog()) {
      return "To set %s aside: loadline load %s --max-rejects %s"
          .formatted(
              total == 1 ? "it" : "all " + total + " bad records",
              topic.topic(),
              Math.min(total, Definition.MOST_REJECTS));
    }
    if (total == 1) {
      return isTotal ? "Fix the row, or allow it with --max-rejects 1." : "Fix the row.";
    }
    return "It is the first of %s%s bad rows%s. Fix them%s."
        .formatted(
            isTotal ? "" : "at least ",
            total,
            allowed == 0 ? "" : ", past the " + allowed + " allowed",
            isTotal ? ", or allow them with --max-rejects " + total : "");
  }
}
