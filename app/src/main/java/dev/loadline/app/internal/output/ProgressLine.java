package dev.loadline.app.internal.output;

import dev.loadline.processor.internal.operation.SegmentActivity.Phase;
import dev.loadline.processor.internal.operation.SegmentActivity.Progress;
import dev.loadline.store.internal.value.Names;
import java.util.Locale;
import java.util.StringJoiner;

/** An operation's progress as one line for people. */
public final class ProgressLine {

  private static final int BAR_CELLS = 16;
  private static final int SHORTEST_SUBJECT = 8;

  private ProgressLine() {}

  /** To keep to the width, it drops the start of a long name. */
  public static String of(Progress progress, int width) {
    String phase = progress.phase().name().toLowerCase(Locale.ROOT);
    String counts = counts(progress);
    int room = Math.max(SHORTEST_SUBJECT, width - phase.length() - counts.length() - 3);
    String subject = ending(Names.printable(progress.subject()), room);
    return ((phase + " " + subject).strip() + "  " + counts).strip();
  }

  private static String counts(Progress progress) {
    StringJoiner counts = new StringJoiner("  ");
    if (progress.totalBytes() > 0) {
      double share = Math.min(1, (double) progress.bytesRead() / progress.totalBytes());
      int full = (int) (share * BAR_CELLS);
      counts.add(
          "[%s%s] %3d%%%s"
              .formatted(
                  "#".repeat(full),
                  "-".repeat(BAR_CELLS - full),
                  (int) (share * 100),
                  progress.phase() == Phase.READING || progress.phase() == Phase.SORTING
                      ? " of " + Text.size(progress.totalBytes())
                      : ""));
    }
    if (progress.rows() > 0) {
      counts.add(String.format(Locale.ROOT, "%,d rows", progress.rows()));
    }
    return counts.toString();
  }

  private static String ending(String text, int width) {
    if (Text.width(text) <= width) {
      return text;
    }
    String end = text;
    while (Text.width(end) > width - 3) {
      end = end.substring(end.offsetByCodePoints(0, 1));
    }
    return "..." + end;
  }
}
