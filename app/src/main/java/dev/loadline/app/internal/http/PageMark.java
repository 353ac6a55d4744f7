package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.Conditions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a page of rows ends, and which state of the table it showed.
 *
 * <pre>
 * k.[each value of the last key, its text in base64url]~[segment]-[version]~...
 * </pre>
 *
 * @param rows those after the page
 * @param versions see {@code Reading.versions}
 */
record PageMark(Condition rows, Map<Integer, Long> versions) {

  static final PageMark START = new PageMark(Condition.all(), Map.of());

  private static final Pattern VERSION = Pattern.compile("~([0-9]{1,3})-([0-9]{1,18})");

  static String after(List<String> key, Map<Integer, Long> versions) {
    StringBuilder mark = new StringBuilder("k");
    for (String value : key) {
      byte[] text = value.getBytes(UTF_8);
      mark.append('.').append(Base64.getUrlEncoder().withoutPadding().encodeToString(text));
    }
    versions.forEach(
        (segment, version) -> mark.append('~').append(segment).append('-').append(version));
    return mark.toString();
  }

  static PageMark parse(Table table, String mark) {
    Map<Integer, Long> versions = new HashMap<>();
    Matcher found = VERSION.matcher(mark);
    while (found.find()) {
      versions.put(Integer.valueOf(found.group(1)), Long.valueOf(found.group(2)));
    }
    return new PageMark(rowsAfter(table, found.replaceAll("")), versions);
  }

  private static Condition rowsAfter(Table table, String mark) {
    String[] parts = mark.split("\\.", -1);
    try {
      if (parts.length == table.key().size() + 1 && parts[0].equals("k")) {
        List<Object> key = new ArrayList<>();
        for (String column : table.key()) {
          String text = new String(Base64.getUrlDecoder().decode(parts[key.size() + 1]), UTF_8);
          key.add(table.column(column).type().convert(text));
        }
        return new Conditions.After(key);
      }
    } catch (IllegalArgumentException e) {
      // The message below says more than a decoder's.
    }
    throw new IllegalArgumentException(
        "page is not one of this table's. Pass the \"next\" of the page before, or leave it out.");
  }
}
