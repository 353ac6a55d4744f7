package dev.loadline.it.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Feeds a parser damaged copies of sound input. It may read a copy, or refuse it with a message for
 * people. It may not hang, fail otherwise, or take much memory.
 *
 * <p>The copies are the same in every run. {@code -Ddamage=20} makes twenty times as many.
 */
final class Damage {

  /** Reads the bytes, or throws. */
  interface Parser {
    void parse(byte[] bytes) throws Exception;
  }

  private static final long MOST_BYTES = 32 << 20;
  private static final int LONGEST_SHOWN = 1500;
  private static final int DEPTH = Integer.getInteger("damage", 1);
  private static final Duration A_HANG = Duration.ofMinutes(2);

  /** What the JVM and libraries say to programmers. */
  private static final Pattern UNCLEAR =
      Pattern.compile(
          "^$|^null$|: null\\.?$|[a-z](Exception|Error)\\b|out of bounds|No enum constant|Cannot invoke|\\[Source: ");

  private static final List<Pattern> PARTS =
      Stream.of("\"[^\"\\n]*\"|[\\w.-]+", "[\\w.-]+", "\\[[^\\[\\]]*]|\\{[^{}]*}")
          .map(Pattern::compile)
          .toList();
  private static final List<Integer> ODD_INTS =
      List.of(0, -1, 1, 255, 1 << 30, Integer.MAX_VALUE, Integer.MIN_VALUE);
  private static final List<String> ODD_PARTS =
      List.of(
          "",
          "null",
          "true",
          "0",
          "-1",
          "0.5",
          "0s",
          "2147483648",
          "99999999999999999999",
          "9999999999999999d",
          "1e999999999",
          "1e-999999999",
          "\"\"",
          "\"{\"",
          "\"${\"",
          "\"\\ud800\\u0000\"",
          "[]",
          "[null]",
          "[[1]]",
          "{}",
          "{\"\": null}",
          "x".repeat(3000),
          "[".repeat(3000),
          "(".repeat(3000));

  private final Random random = new Random(1);
  private final byte[] sound;
  private final boolean isText;
  private int copies = 1000;
  private volatile byte[] latest;

  private Damage(byte[] sound, boolean isText) {
    this.sound = sound;
    this.isText = isText;
    latest = sound;
  }

  /** Flips, overwrites, cuts and repeats bytes, and puts extreme numbers where lengths may be. */
  static Damage to(byte[] sound) {
    return new Damage(sound, false);
  }

  /** Also swaps whole names and values, so that the damage gets past the syntax. */
  static Damage to(String sound) {
    return new Damage(sound.getBytes(UTF_8), true);
  }

  Damage copies(int count) {
    copies = count;
    return this;
  }

  /** For a parser that answers damage with a result, such as an empty one. */
  void isSurvivedBy(Parser parser) {
    refusals(parser, List.of());
  }

  void isReadOrRefused(Parser parser, Class<?>... refusals) {
    assertThat(refusals(parser, List.of(refusals))).as("refusals").isPositive();
  }

  private int refusals(Parser parser, List<Class<?>> clear) {
    return assertTimeoutPreemptively(
        A_HANG,
        () -> {
          parser.parse(sound);
          ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
          Map<String, String> faults = new TreeMap<>();
          int refused = 0;
          for (int copy = 0; copy < copies * DEPTH; copy++) {
            byte[] damaged = damaged();
            latest = damaged;
            long before = memory.getCurrentThreadAllocatedBytes();
            try {
              parser.parse(damaged);
            } catch (Exception | AssertionError | VirtualMachineError e) {
              refused++;
              if (!clear.contains(e.getClass())
                  || UNCLEAR.matcher(Objects.toString(e.getMessage(), "")).find()) {
                faults.putIfAbsent(placeOf(e), shortened(e.toString()) + describe(damaged));
              }
            }
            if (memory.getCurrentThreadAllocatedBytes() - before > MOST_BYTES) {
              faults.putIfAbsent("a huge allocation", describe(damaged));
            }
          }
          assertThat(faults).isEmpty();
          return refused;
        },
        () -> "The parser hangs on the copy" + describe(latest));
  }

  /** The damaged stretch, with a little of what is around it. */
  private String describe(byte[] damaged) {
    int from = Math.max(0, Arrays.mismatch(sound, damaged) - 20);
    int to = Math.min(damaged.length, from + 120);
    return "\n  from byte %s: %s\n"
        .formatted(
            from,
            isText
                ? new String(damaged, from, to - from, UTF_8).replaceAll("\\p{Cc}", "?")
                : HexFormat.of().formatHex(damaged, from, to));
  }

  private static String shortened(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_SHOWN));
  }

  private static String placeOf(Throwable thrown) {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return Stream.of(root.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.loadline"))
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .findFirst()
        .orElse("");
  }

  private byte[] damaged() {
    StringBuilder bytes = new StringBuilder(new String(sound, ISO_8859_1));
    for (int edits = oneOf(List.of(1, 1, 2, 3)); edits > 0 && !bytes.isEmpty(); edits--) {
      if (isText && random.nextInt(4) > 0) {
        swapPart(bytes);
      } else {
        edit(bytes, random.nextInt(bytes.length()));
      }
    }
    return bytes.toString().getBytes(ISO_8859_1);
  }

  private void edit(StringBuilder bytes, int at) {
    int end = Math.min(bytes.length(), at + 1 + random.nextInt(16));
    switch (random.nextInt(8)) {
      case 0 -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << random.nextInt(8))));
      case 1 -> bytes.setCharAt(at, (char) random.nextInt(256));
      case 2 -> bytes.setLength(at);
      case 3 -> bytes.delete(at, end);
      case 4 -> bytes.insert(at, bytes.substring(at, end));
      case 5 -> bytes.insert(at, bytes.substring(at, at + 1).repeat(oneOf(List.of(3, 9, 30_000))));
      default -> {
        byte[] number = ByteBuffer.allocate(4).putInt(oneOf(ODD_INTS)).array();
        bytes.replace(at, at + 4, new String(number, ISO_8859_1));
      }
    }
  }

  private void swapPart(StringBuilder text) {
    List<MatchResult> parts = oneOf(PARTS).matcher(text.toString()).results().toList();
    if (!parts.isEmpty()) {
      MatchResult part = oneOf(parts);
      String other = random.nextInt(4) == 0 ? oneOf(parts).group() : oneOf(ODD_PARTS);
      text.replace(part.start(), part.end(), other);
    }
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
