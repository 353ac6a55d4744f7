package dev.loadline.store.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The texts that stand for null. Any thread may use it. */
final class NullMarkers {

  private final char[][] asChars;
  private final byte[][] asUtf8;

  NullMarkers(List<String> markers) {
    asChars = markers.stream().map(String::toCharArray).toArray(char[][]::new);
    asUtf8 = markers.stream().map(marker -> marker.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  boolean isEmpty() {
    return asChars.length == 0;
  }

  boolean has(char[] chars, int from, int to) {
    for (char[] marker : asChars) {
      if (Arrays.equals(marker, 0, marker.length, chars, from, to)) {
        return true;
      }
    }
    return false;
  }

  boolean has(byte[] utf8, int from, int to) {
    for (byte[] marker : asUtf8) {
      if (marker.length == to - from && Arrays.equals(marker, 0, marker.length, utf8, from, to)) {
        return true;
      }
    }
    return false;
  }
}
