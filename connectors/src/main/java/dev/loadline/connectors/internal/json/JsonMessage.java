package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.connectors.internal.files.Utf8Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One record of a log.
 *
 * @param text what there is to read: a JSON object, or a key that is none
 * @param fault why it is a bad record, as in "it is an array"
 */
@SuppressWarnings("ArrayRecordComponent")
public record JsonMessage(long offset, byte[] text, Kind kind, @Nullable String fault) {

  /** What the text holds. */
  public enum Kind {
    UPSERT,
    /** An object that has the key. */
    DELETE,
    /** The key's one value, as it is. */
    DELETE_BY_PLAIN_KEY
  }

  /** A record without a value deletes by its key. */
  public static JsonMessage of(long offset, byte @Nullable [] key, byte @Nullable [] value) {
    if (value != null) {
      return new JsonMessage(offset, value, Kind.UPSERT, null);
    }
    if (key == null || key.length == 0) {
      return new JsonMessage(offset, new byte[0], Kind.DELETE, "it has neither a value nor a key");
    }
    if (key[0] == '{') {
      return new JsonMessage(offset, key, Kind.DELETE, null);
    }
    if (!isText(key)) {
      return new JsonMessage(offset, key, Kind.DELETE, "it has no value, and its key is no text");
    }
    return new JsonMessage(offset, unquoted(key), Kind.DELETE_BY_PLAIN_KEY, null);
  }

  JsonMessage faulty(String why) {
    return new JsonMessage(offset, text, kind, why);
  }

  boolean isJson() {
    return fault == null && kind != Kind.DELETE_BY_PLAIN_KEY;
  }

  String written() {
    return new String(text, UTF_8);
  }

  /** A number in binary must not be taken for a key that no row has. */
  private static boolean isText(byte[] key) {
    for (byte each : key) {
      if (each == 0) {
        return false;
      }
    }
    return Utf8Bytes.isValid(key, 0, key.length);
  }

  private static byte[] unquoted(byte[] key) {
    if (key[0] != '"') {
      return key;
    }
    JsonScanner scanner = JsonScanner.over(key);
    try {
      scanner.skipString();
    } catch (JsonScanner.NotJson e) {
      return key;
    }
    return scanner.at == key.length ? scanner.unescape(1, key.length - 1).getBytes(UTF_8) : key;
  }
}
