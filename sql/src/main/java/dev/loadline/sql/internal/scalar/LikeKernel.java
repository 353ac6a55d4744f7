package dev.loadline.sql.internal.scalar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.SpanMemo;
import dev.loadline.store.internal.batch.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** LIKE with a pattern of plain text and percent signs, on UTF-8. */
final class LikeKernel implements Kernel {
  private static final Pattern PLAIN = Pattern.compile("[^_\\\\\\p{Cs}]{0,1000}");

  private final Kernel texts;
  private final byte[] first;
  private final byte[] last;

  /** What stands between percent signs, with a character for each byte. */
  private final List<String> middle;

  private LikeKernel(Kernel texts, List<String> pieces) {
    this.texts = texts;
    first = pieces.getFirst().getBytes(UTF_8);
    last = pieces.getLast().getBytes(UTF_8);
    middle =
        pieces.subList(1, pieces.size() - 1).stream()
            .map(piece -> new String(piece.getBytes(UTF_8), ISO_8859_1))
            .toList();
  }

  static @Nullable Kernel of(Kernel texts, String pattern) {
    return pattern.contains("%") && PLAIN.matcher(pattern).matches()
        ? new LikeKernel(texts, List.of(pattern.split("%", -1)))
        : null;
  }

  @Override
  public Vector evaluate(KernelRun run, RowSelection selection) {
    Vector in = texts.evaluate(run, selection);
    byte[] bytes = in.bytes();
    // A string's search uses the processor's vector instructions.
    String all = middle.isEmpty() ? "" : new String(bytes, ISO_8859_1);
    SpanMemo memo =
        new SpanMemo(in, selection.count(), span -> matches(bytes, all, span, run) ? 1 : 0);
    return NumberKernels.map(ColumnType.BOOLEAN, in, memo::of, selection, run);
  }

  private boolean matches(byte[] bytes, String all, long span, KernelRun run) {
    int from = Vector.start(span) + first.length;
    int to = Vector.end(span) - last.length;
    if (from > to
        || !Arrays.equals(bytes, Vector.start(span), from, first, 0, first.length)
        || !Arrays.equals(bytes, to, Vector.end(span), last, 0, last.length)) {
      return false;
    }
    if (to - from > Evaluation.MUCH_TEXT) {
      run.evaluation().checkGuard();
    }
    for (int i = 0; i < middle.size(); i++) {
      int at = all.indexOf(middle.get(i), from, to);
      if (at < 0) {
        return false;
      }
      from = at + middle.get(i).length();
    }
    return true;
  }
}
