package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Values;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Functions of text. Lengths and positions count code points, from 1. */
final class Texts {

  private Texts() {}

  static Optional<Builtin> of(RexCall call) {
    if (SqlTypeUtil.isArray(call.getType())) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "||" -> Texts::concat;
          case "UPPER" -> copying(x -> x.text(0).toUpperCase(Locale.ROOT));
          case "LOWER" -> copying(x -> x.text(0).toLowerCase(Locale.ROOT));
          case "CHAR_LENGTH", "CHARACTER_LENGTH", "LENGTH" -> x -> length(x.text(0));
          case "SUBSTRING" -> copying(Texts::substring);
          case "LEFT" -> copying(x -> slice(x.text(0), 0, kept(x)));
          case "RIGHT" ->
              copying(x -> slice(x.text(0), length(x.text(0)) - kept(x), Long.MAX_VALUE));
          case "POSITION" ->
              x -> position(x.text(1), x.text(0), x.count() == 2 ? 0 : count(x, 2) - 1, x);
          case "TRIM" -> copying(x -> trim(x.text(2), x.text(1), x.text(0)));
          case "BTRIM" -> copying(x -> trimmed(x, "BOTH"));
          case "LTRIM" -> copying(x -> trimmed(x, "LEADING"));
          case "RTRIM" -> copying(x -> trimmed(x, "TRAILING"));
          case "STRPOS" -> x -> position(x.text(0), x.text(1), 0, x);
          case "MD5" -> Texts::md5;
          case "INITCAP" -> copying(Texts::initcap);
          case "REVERSE" -> copying(x -> new StringBuilder(x.text(0)).reverse().toString());
          case "TRANSLATE" -> copying(Texts::translate);
          case "ASCII" -> x -> x.text(0).isEmpty() ? 0 : x.text(0).codePointAt(0);
          case "CHR" -> Texts::character;
          case "LPAD" -> x -> padding(x) + slice(x.text(0), 0, count(x, 1));
          case "RPAD" -> x -> slice(x.text(0), 0, count(x, 1)) + padding(x);
          case "REPEAT" -> x -> repeat(x.text(0), count(x, 1), x.evaluation());
          case "REPLACE" -> Texts::replace;
          case "SPLIT_PART" -> copying(Texts::splitPart);
          case "STARTS_WITH" -> x -> x.text(0).startsWith(x.text(1));
          case "ENDS_WITH" -> x -> x.text(0).endsWith(x.text(1));
          default -> null;
        });
  }

  static String concat(Arguments x) {
    return joined(x, 0, "");
  }

  static String concatWith(Arguments x) {
    return joined(x, 1, x.text(0));
  }

  private static String joined(Arguments x, int first, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (int i = first; i < x.count(); i++) {
      if (!x.get(i).equals(Arguments.NULL)) {
        String part = Values.text(x.get(i));
        x.evaluation().makingText((long) part.length() + separator.length());
        joined.add(part);
      }
    }
    return joined.toString();
  }

  private static String md5(Arguments x) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("MD5").digest(x.text(0).getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String initcap(Arguments x) {
    StringBuilder result = new StringBuilder();
    boolean inWord = false;
    for (int next : x.text(0).codePoints().toArray()) {
      result.appendCodePoint(inWord ? Character.toLowerCase(next) : Character.toUpperCase(next));
      inWord = Character.isLetterOrDigit(next);
    }
    return result.toString();
  }

  private static String translate(Arguments x) {
    int[] from = x.text(1).codePoints().toArray();
    int[] to = x.text(2).codePoints().toArray();
    Map<Integer, String> replacements = new HashMap<>();
    for (int i = 0; i < from.length; i++) {
      replacements.putIfAbsent(from[i], i < to.length ? Character.toString(to[i]) : "");
    }
    return x.text(0)
        .codePoints()
        .mapToObj(next -> replacements.getOrDefault(next, Character.toString(next)))
        .collect(Collectors.joining());
  }

  private static String character(Arguments x) {
    long code = x.whole(0);
    if (code < 1
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw new StatementException("No character has the code " + code + ".");
    }
    return Character.toString((int) code);
  }

  /** How many code points LEFT and RIGHT keep. A negative count is how many they leave out. */
  private static long kept(Arguments x) {
    return x.whole(1) < 0 ? Math.max(0, length(x.text(0)) + x.whole(1)) : count(x, 1);
  }

  private static String trimmed(Arguments x, String side) {
    return trim(x.text(0), x.count() == 1 ? " " : x.text(1), side);
  }

  /** For a function whose result is about as long as its input, at most. */
  private static Builtin copying(Function<Arguments, String> function) {
    return x -> {
      String result = function.apply(x);
      x.evaluation().makingText(result.length());
      return result;
    };
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static long count(Arguments x, int index) {
    if (x.whole(index) < 0) {
      throw new StatementException("A length or a count cannot be " + x.whole(index) + ".");
    }
    return Math.min(x.whole(index), Integer.MAX_VALUE);
  }

  /** The code points from one index up to another, counted from 0, as far as the text has them. */
  private static String slice(String text, long from, long to) {
    int length = length(text);
    int start = Math.clamp(from, 0, length);
    int end = Math.clamp(to, start, length);
    return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
  }

  private static String substring(Arguments x) {
    long from = Math.clamp(x.whole(1), Integer.MIN_VALUE, Integer.MAX_VALUE) - 1L;
    return slice(x.text(0), from, x.count() == 2 ? Long.MAX_VALUE : from + count(x, 2));
  }

  private static int position(String text, String sought, long skipped, Arguments x) {
    int at = Patterns.indexOf(text, sought, slice(text, 0, skipped).length(), x.evaluation());
    return at < 0 ? 0 : text.codePointCount(0, at) + 1;
  }

  private static String trim(String text, String characters, String side) {
    Set<Integer> dropped = characters.codePoints().boxed().collect(Collectors.toSet());
    int start = 0;
    int end = text.length();
    while (!side.equals("TRAILING") && start < end && dropped.contains(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (!side.equals("LEADING") && start < end && dropped.contains(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static String padding(Arguments x) {
    x.evaluation().makingText(x.text(0).length());
    String pad = x.count() == 2 ? " " : x.text(2);
    long missing = count(x, 1) - length(x.text(0));
    return pad.isEmpty() || missing <= 0
        ? ""
        : slice(repeat(pad, Math.ceilDiv(missing, length(pad)), x.evaluation()), 0, missing);
  }

  private static String repeat(String text, long times, Evaluation evaluation) {
    evaluation.makingText(text.length() * times);
    return text.repeat((int) times);
  }

  private static String replace(Arguments x) {
    String text = x.text(0);
    String sought = x.text(1);
    StringBuilder result = new StringBuilder();
    x.evaluation().makingText(text.length());
    int from = 0;
    int at = sought.isEmpty() ? -1 : Patterns.indexOf(text, sought, 0, x.evaluation());
    while (at >= 0) {
      x.evaluation().makingText(x.text(2).length());
      result.append(text, from, at).append(x.text(2));
      from = at + sought.length();
      at = Patterns.indexOf(text, sought, from, x.evaluation());
    }
    return result.append(text, from, text.length()).toString();
  }

  private static String splitPart(Arguments x) {
    String text = x.text(0);
    String delimiter = x.text(1);
    if (x.whole(2) == 0) {
      throw new StatementException("SPLIT_PART counts its parts from 1, or from -1 at the end.");
    }
    long wanted = x.whole(2) > 0 ? x.whole(2) : Vectors.split(x).size() + 1 + x.whole(2);
    int from = 0;
    for (long part = 1; ; part++) {
      int at = delimiter.isEmpty() ? -1 : Patterns.indexOf(text, delimiter, from, x.evaluation());
      if (part == wanted) {
        return text.substring(from, at < 0 ? text.length() : at);
      }
      if (at < 0) {
        return "";
      }
      from = at + delimiter.length();
    }
  }
}
