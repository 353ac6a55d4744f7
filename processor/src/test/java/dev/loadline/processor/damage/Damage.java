package dev.loadline.processor.damage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Feeds a parser damaged copies of sound input, the same ones in every run. It may read a copy, or
 * refuse it with a message for people. It may not hang, fail otherwise, or take much memory.
 */
public final class Damage {

  /** Reads the bytes, or throws. */
  public interface Parser {
    void parse(byte[] bytes) throws Exception;
  }

  private static final int COPIES = 2000;
  private static final long MOST_BYTES = 32 << 20;
  private static final Pattern UNCLEAR =
      Pattern.compile("^$|: null$|java\\.[a-z.]+[A-Z]\\w+Exception|out of bounds");
  private static final Pattern JSON_VALUE =
      Pattern.compile("\"[^\"]*\"|[-0-9.]+|true|false|null|\\[[^\\[\\]]*]|\\{[^{}]*}");
  private static final List<Integer> ODD_INTS =
      List.of(0, -1, 1, 255, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);
  private static final List<String> ODD_VALUES =
      List.of(
          "",
          "null",
          "true",
          "-1",
          "0.5",
          "99999999999999999999",
          "1e999999999",
          "\"\"",
          "\"\\ud800\\u0000\"",
          "[]",
          "[null]",
          "{}",
          "{\"\":null}",
          "[".repeat(5000));

  private final Random random = new Random(1);
  private final boolean isText;

  private Damage(boolean isText) {
    this.isText = isText;
  }

  /** Flips, overwrites, cuts and repeats bytes, and puts extreme numbers where lengths may be. */
  public static Damage toBytes() {
    return new Damage(false);
  }

  /** Also swaps whole names and values, so that the damage gets past the syntax. */
  public static Damage toText() {
    return new Damage(true);
  }

  /** For a parser that answers damage with a result, such as an empty one. */
  public void isSurvivedBy(byte[] sound, Parser parser) {
    refusals(sound, parser, List.of());
  }

  public void isReadOrRefused(byte[] sound, Parser parser, Class<?>... refusals) {
    assertThat(refusals(sound, parser, List.of(refusals))).as("refusals").isPositive();
  }

  private int refusals(byte[] sound, Parser parser, List<Class<?>> clear) {
    return assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> {
          parser.parse(sound);
          ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          Map<String, String> faults = new TreeMap<>();
          int refused = 0;
          for (int copy = 0; copy < COPIES; copy++) {
            byte[] damaged = damaged(sound);
            long before = memory.getCurrentThreadAllocatedBytes();
            try {
              parser.parse(damaged);
            } catch (Exception | StackOverflowError | OutOfMemoryError e) {
              refused++;
              if (!clear.contains(e.getClass())
                  || UNCLEAR.matcher(Objects.toString(e.getMessage(), "")).find()) {
                faults.putIfAbsent(placeOf(e), "copy " + copy + ": " + e);
              }
            }
            if (memory.getCurrentThreadAllocatedBytes() - before > MOST_BYTES) {
              faults.putIfAbsent("a huge allocation", "copy " + copy);
            }
          }
          assertThat(faults).isEmpty();
          return refused;
        });
  }

  private static String placeOf(Throwable thrown) {
    return Stream.of(thrown.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.loadline"))
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .findFirst()
        .orElse("");
  }

  private byte[] damaged(byte[] sound) {
    StringBuilder bytes = new StringBuilder(new String(sound, ISO_8859_1));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !bytes.isEmpty(); edits--) {
      if (isText && random.nextInt(4) > 0) {
        swapValue(bytes);
      } else {
        edit(bytes, random.nextInt(bytes.length()));
      }
    }
    return bytes.toString().getBytes(ISO_8859_1);
  }

  private void edit(StringBuilder bytes, int at) {
    int end = Math.min(bytes.length(), at + 1 + random.nextInt(16));
    switch (random.nextInt(7)) {
      case 0 -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << random.nextInt(8))));
      case 1 -> bytes.setCharAt(at, (char) random.nextInt(256));
      case 2 -> bytes.setLength(at);
      case 3 -> bytes.delete(at, end);
      case 4 -> bytes.insert(at, bytes.substring(at, end));
      default -> {
        byte[] number = ByteBuffer.allocate(4).putInt(oneOf(ODD_INTS)).array();
        bytes.replace(at, at + 4, new String(number, ISO_8859_1));
      }
    }
  }

  private void swapValue(StringBuilder text) {
    Matcher value = JSON_VALUE.matcher(text);
    if (value.find(random.nextInt(text.length()))) {
      int start = value.start();
      int end = value.end();
      boolean borrows = random.nextInt(4) == 0 && value.find(random.nextInt(text.length()));
      text.replace(start, end, borrows ? value.group() : oneOf(ODD_VALUES));
    }
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
