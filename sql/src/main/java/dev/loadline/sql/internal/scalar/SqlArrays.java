package dev.loadline.sql.internal.scalar;

import static java.util.Objects.requireNonNull;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * The values of arrays. A double[] is one in Java too. A {@linkplain Types#isList list} is text as
 * PostgreSQL writes it, <code>{1,NULL,"a b"}</code>, so that it is grouped, spilled and shown as
 * any text is.
 */
public final class SqlArrays {

  private static final Pattern PLAIN = Pattern.compile("(?i)(?!NULL$)[^\\s{},\"\\\\]+");

  private SqlArrays() {}

  /** In the array's element type. Those of a {@link Series} are made as they are read. */
  public static Iterable<@Nullable Object> elements(Object array, RelDataType type) {
    return array instanceof String text && Series.isOne(text)
        ? Series.values(text, requireNonNull(type.getComponentType()))
        : list(array, type);
  }

  /** The array of this type that has these elements. */
  public static Object of(List<? extends @Nullable Object> elements, RelDataType type) {
    UnaryOperator<Object> toElement = Casts.losslessTo(requireNonNull(type.getComponentType()));
    if (!Types.isList(type)) {
      return elements.stream().mapToDouble(each -> real(each, toElement)).toArray();
    }
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      text.add(element == null ? "NULL" : quoted(Values.text(toElement.apply(element))));
    }
    return text.toString();
  }

  /** The array of this type that the text spells. */
  public static Object parse(String text, RelDataType type) {
    return Types.isList(type) ? of(untyped(text), type) : vector(text);
  }

  public static List<@Nullable Object> list(Object array, RelDataType type) {
    UnaryOperator<Object> toElement = Casts.losslessTo(requireNonNull(type.getComponentType()));
    List<@Nullable Object> elements = untyped(array);
    elements.replaceAll(each -> each == null ? null : toElement.apply(each));
    return elements;
  }

  /** An array, or text that spells one, as a double[]. */
  static double[] vector(Object array) {
    if (array instanceof String text && !isBracketed(text.strip())) {
      return (double[]) ColumnType.DOUBLE_ARRAY.convert(text);
    }
    return array instanceof double[] vector
        ? vector
        : untyped(array).stream().mapToDouble(each -> real(each, same -> same)).toArray();
  }

  /** The elements as doubles or as text. */
  public static List<@Nullable Object> untyped(Object array) {
    return array instanceof double[] vector
        ? new ArrayList<>(Arrays.stream(vector).boxed().toList())
        : split(((String) array).strip());
  }

  private static double real(@Nullable Object element, UnaryOperator<Object> toElement) {
    if (element == null) {
      throw new StatementException(
          "A double[] cannot hold a null. Leave it out, or replace it with COALESCE.");
    }
    Object value = toElement.apply(element);
    return ((Number) (value instanceof Number ? value : ColumnType.DOUBLE.convert(value)))
        .doubleValue();
  }

  private static String quoted(String text) {
    return PLAIN.matcher(text).matches()
        ? text
        : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static boolean isBracketed(String text) {
    return (text.startsWith("{") && text.endsWith("}"))
        || (text.startsWith("[") && text.endsWith("]"));
  }

  private static List<@Nullable Object> split(String text) {
    if (!isBracketed(text)) {
      throw notAnArray(text);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    int end = text.length() - 1;
    if (text.substring(1, end).isBlank()) {
      return elements;
    }
    for (int at = 1; at <= end; at++) {
      at = skipSpaces(text, at);
      boolean isQuoted = text.charAt(at) == '"';
      StringBuilder element = new StringBuilder();
      for (at += isQuoted ? 1 : 0; at < end && text.charAt(at) != (isQuoted ? '"' : ','); at++) {
        element.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
      }
      at = isQuoted && at < end ? skipSpaces(text, at + 1) : isQuoted ? end + 1 : at;
      String plain = element.toString().strip();
      if (at > end
          || (at < end && text.charAt(at) != ',')
          || (!isQuoted && (plain.isEmpty() || plain.contains("{")))) {
        throw notAnArray(text);
      }
      elements.add(isQuoted ? element.toString() : plain.equalsIgnoreCase("NULL") ? null : plain);
    }
    return elements;
  }

  private static int skipSpaces(String text, int from) {
    int at = from;
    while (Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static StatementException notAnArray(String text) {
    return new StatementException(Names.quote(text) + " is not an array. Write one as {1,2,3}.");
  }
}
