package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.query.Conditions;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Where a page of rows ends: its last key, each value's text in base64url, joined by dots. */
final class PageMark {

  private PageMark() {}

  static String after(Table table, Row row) {
    return table.key().stream()
        .map(column -> Values.text(row.get(column)).getBytes(UTF_8))
        .map(Base64.getUrlEncoder().withoutPadding()::encodeToString)
        .collect(Collectors.joining(".", "k.", ""));
  }

  /** The rows after the mark. */
  static Condition rowsAfter(Table table, String mark) {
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
