package dev.loadline.processor.internal.command.json;

import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.store.Row;
import dev.loadline.store.internal.type.ArrayRow;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a resent command from another under the same id. Fingerprints are stored for good, so this
 * never changes: SHA-256, in lower-case hex, of the UTF-16BE code units of the canonical text of
 * the command's object without its {@code id}, {@code actor} and {@code reason}. Format 1 left out
 * only the first.
 *
 * <pre>
 * null, true, false   n, t, f
 * number              #1.5;     no exponent, and no zeros at the end of a fraction
 * string              s4:ACME   its length in UTF-16 code units, and those units
 * array               [...]     its elements in order
 * object              {...}     each name as a string and then its value, by the names' code units
 * </pre>
 */
final class CommandFingerprint {

  private static final int MOST_PENDING = 1 << 14;

  private final MessageDigest digest = Sha256.digest();

  /** The text that is not in the digest yet. */
  private final StringBuilder canonical = new StringBuilder(1024);

  /** The last row's columns, and their places in the order of their names. */
  private List<String> columns = List.of();

  private Integer[] byName = {};

  private CommandFingerprint() {}

  static String of(Map<String, @Nullable Object> command) {
    return withSender(command, null, null);
  }

  /** As format 1 had it, if the command had come with this actor and this reason. */
  static String withSender(
      Map<String, @Nullable Object> command, @Nullable String actor, @Nullable String reason) {
    Map<String, @Nullable Object> body = new HashMap<>(command);
    body.remove("id");
    body.compute("actor", (field, sent) -> actor);
    body.compute("reason", (field, sent) -> reason);
    CommandFingerprint fingerprint = new CommandFingerprint();
    fingerprint.object(body);
    fingerprint.flush();
    return HexFormat.of().formatHex(fingerprint.digest.digest());
  }

  private void value(@Nullable Object value) {
    switch (value) {
      case null -> canonical.append('n');
      case String text -> canonical.append('s').append(text.length()).append(':').append(text);
      case Long number -> canonical.append('#').append(number.longValue()).append(';');
      case BigDecimal number ->
          canonical.append('#').append(number.stripTrailingZeros().toPlainString()).append(';');
      case Boolean truth -> canonical.append(truth ? 't' : 'f');
      case List<?> elements -> {
        canonical.append('[');
        elements.forEach(this::value);
        canonical.append(']');
      }
      case Row row -> row(row);
      default -> object((Map<?, ?>) value);
    }
    if (canonical.length() > MOST_PENDING) {
      flush();
    }
  }

  private void row(Row row) {
    if (!row.columns().equals(columns)) {
      columns = row.columns();
      Integer[] places = new Integer[columns.size()];
      Arrays.setAll(places, place -> place);
      Arrays.sort(places, Comparator.comparing(columns::get));
      byName = places;
    }
    @Nullable Object[] cells = ArrayRow.valuesOf(row);
    canonical.append('{');
    for (int place : byName) {
      value(columns.get(place));
      value(cells[place]);
    }
    canonical.append('}');
  }

  private void object(Map<?, ?> fields) {
    Object[] names = fields.keySet().toArray();
    Arrays.sort(names);
    canonical.append('{');
    for (Object name : names) {
      value(name);
      value(fields.get(name));
    }
    canonical.append('}');
  }

  private void flush() {
    // A charset would replace unpaired surrogates, and so make different bodies equal.
    ByteBuffer units = ByteBuffer.allocate(canonical.length() * Character.BYTES);
    units.asCharBuffer().put(canonical.toString().toCharArray());
    digest.update(units.array());
    canonical.setLength(0);
  }
}
