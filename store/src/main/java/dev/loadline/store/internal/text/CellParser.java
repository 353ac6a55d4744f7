package dev.loadline.store.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the text cells of one column of one file, and holds them to one decimal mark and one date
 * order. For one thread at a time.
 */
public final class CellParser {

  private static final Set<String> USUAL_NULL_MARKERS =
      Set.of(
          "na", "n/a", "n.a.", "#n/a", "<na>", "null", "(null)", "none", "nil", "nan", "nat", "\\n",
          "-", "--", "–", "—", "?", ".", "missing", "unknown");

  private final ColumnType type;

  /** Null for a string column, whose cells stay as typed. */
  private final @Nullable ValueParser values;

  private final NullMarkers nullMarkers;
  private char[] decoded = {};

  CellParser(ColumnType type, @Nullable ValueParser values, NullMarkers nullMarkers) {
    this.type = type;
    this.values = values;
    this.nullMarkers = nullMarkers;
  }

  /** A parser that knows only the cells that it is given. */
  public static CellParser of(ColumnType type, ParseOptions options) {
    return new CellParsers(options, () -> false, note -> {}).parser("", type);
  }

  /**
   * Writes exactly one cell.
   *
   * @throws BadValueException with nothing written; it may be an {@link AmbiguousValueException}
   */
  public void parse(char[] chars, int offset, int length, boolean quoted, CellWriter out) {
    if (values == null) {
      if (!quoted && isNull(chars, offset, offset + length)) {
        out.value(null);
      } else {
        out.text(chars, offset, length);
      }
      return;
    }
    int from = Spaces.skipLeading(chars, offset, offset + length);
    int to = Spaces.skipTrailing(chars, from, offset + length);
    if (isNull(chars, from, to)) {
      out.value(null);
      return;
    }
    try {
      values.parse(chars, from, to, out);
    } catch (BadValueException e) {
      throw explained(e);
    }
  }

  /** The same for valid UTF-8, which is quickest if eight more bytes follow it in the array. */
  public void parse(byte[] utf8, int from, int to, boolean quoted, Vector out) {
    if (from == to && (values != null || !quoted)) {
      out.addNull();
      return;
    }
    if (from < to && !nullMarkers.has(utf8, from, to)) {
      if (values == null) {
        out.text(utf8, from, to);
        return;
      }
      if (values.parseCommon(utf8, from, to, out)) {
        return;
      }
    }
    int length = decode(utf8, from, to);
    parse(decoded, 0, length, quoted, out);
  }

  /**
   * The same for the {@linkplain Vector#span spans} from one index up to another, of which none is
   * a null marker. It goes on while that is quick, gives the index at which it stopped, and never
   * throws.
   */
  public int parseCommon(byte[] utf8, long[] spans, int from, int to, Vector out) {
    return values == null
        ? out.texts(utf8, spans, from, to)
        : values.parseCommon(utf8, spans, from, to, out);
  }

  public boolean hasNullMarkers() {
    return !nullMarkers.isEmpty();
  }

  public boolean isNullMarker(byte[] utf8, long span) {
    return nullMarkers.has(utf8, Vector.start(span), Vector.end(span));
  }

  private int decode(byte[] utf8, int from, int to) {
    if (decoded.length < to - from) {
      decoded = new char[to - from + 32];
    }
    int allBits = 0;
    for (int at = from; at < to; at++) {
      allBits |= utf8[at];
      decoded[at - from] = (char) utf8[at];
    }
    if (allBits >= 0) {
      return to - from;
    }
    String text = new String(utf8, from, to - from, UTF_8);
    text.getChars(0, text.length(), decoded, 0);
    return text.length();
  }

  /**
   * A parser that knows of the column's spelling what this one knows now, and throws {@link
   * UnsettledException} at a cell that would teach it more. Any thread may ask for one.
   */
  public CellParser frozen() {
    return new CellParser(type, values == null ? null : values.frozen(), nullMarkers);
  }

  /** Whether a frozen parser would throw {@link UnsettledException} at the cell. */
  public boolean isUnsettledBy(char[] chars, int offset, int length) {
    if (isSettled()) {
      return false;
    }
    try {
      frozen().parse(chars, offset, length, false, new Vector(type, 1));
      return false;
    } catch (BadValueException e) {
      return false;
    } catch (UnsettledException e) {
      return true;
    }
  }

  /** Whether no cell can teach it anything. */
  public boolean isSettled() {
    return values == null || values.isSettled();
  }

  /** The decimal mark or date order of its column, if that is known by now. */
  public @Nullable Spelling spelling() {
    return values == null ? null : values.spelling();
  }

  /** Takes note of the decimal mark or date order that a cell shows, ahead of parsing it. */
  public void learn(char[] chars, int offset, int length) {
    if (values != null) {
      int from = Spaces.skipLeading(chars, offset, offset + length);
      int to = Spaces.skipTrailing(chars, from, offset + length);
      if (!isNull(chars, from, to)) {
        values.learn(chars, from, to);
      }
    }
  }

  /** Whether people write this where they have no value. Only configured markers are null. */
  public static boolean isUsualNullMarker(String text) {
    return USUAL_NULL_MARKERS.contains(text.toLowerCase(Locale.ROOT));
  }

  private BadValueException explained(BadValueException e) {
    return isUsualNullMarker(e.value())
        ? new BadValueException(e.value(), type, "if it means no value, list it in nullMarkers")
        : e;
  }

  private boolean isNull(char[] chars, int from, int to) {
    return from == to || nullMarkers.has(chars, from, to);
  }
}
