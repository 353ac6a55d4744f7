package dev.loadline.store.internal.codec;

import dev.loadline.store.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;

/** Values of every type, half of them at the edges of their range or their encoding. */
public final class RandomValues {
  public static final List<ColumnType> KEY_TYPES =
      List.of(
          ColumnType.STRING,
          ColumnType.INT,
          ColumnType.LONG,
          ColumnType.DOUBLE,
          ColumnType.decimal(38, 4),
          ColumnType.decimal(9, 2),
          ColumnType.BOOLEAN,
          ColumnType.DATE,
          ColumnType.TIMESTAMP,
          ColumnType.INSTANT);

  private static final int[] CODE_POINTS = {
    0, 1, 'a', 'b', 0x7F, 0x80, 0xE9, 0xD7FF, 0xE000, 0xFFFF, 0x1F600, 0x10FFFF
  };

  private RandomValues() {}

  public static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public static Object of(ColumnType type, Random random) {
    return random.nextBoolean() ? pick(random, edges(type)) : ordinary(type, random);
  }

  public static List<?> edges(ColumnType type) {
    return switch (type.kind()) {
      case STRING ->
          List.of("", "\0", "a", "a\0", "a\0b", "\uFFFF", "😀", "x".repeat(127), "x".repeat(128));
      case INT -> List.of(Integer.MIN_VALUE, -257, -256, -1, 0, 1, 255, 256, Integer.MAX_VALUE);
      case LONG -> List.of(Long.MIN_VALUE, -(1L << 56) - 1, -1L, 0L, 1L << 56, Long.MAX_VALUE);
      case DOUBLE ->
          List.of(
              Double.NEGATIVE_INFINITY,
              -Double.MAX_VALUE,
              -Double.MIN_VALUE,
              -0.0,
              0.0,
              Double.MIN_VALUE,
              Double.MAX_VALUE,
              Double.POSITIVE_INFINITY,
              Double.NaN);
      case DECIMAL -> {
        BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
        yield List.of(
            new BigDecimal(most.negate(), type.scale()),
            BigDecimal.valueOf(-1, type.scale()),
            BigDecimal.valueOf(0, type.scale()),
            new BigDecimal(most, type.scale()));
      }
      case BOOLEAN -> List.of(false, true);
      case DATE ->
          List.of(LocalDate.MIN, LocalDate.EPOCH.minusDays(1), LocalDate.EPOCH, LocalDate.MAX);
      case TIMESTAMP ->
          List.of(LocalDateTime.MIN, LocalDate.EPOCH.atStartOfDay(), LocalDateTime.MAX);
      case INSTANT -> List.of(Instant.MIN, Instant.EPOCH.minusNanos(1), Instant.EPOCH, Instant.MAX);
      case DOUBLE_ARRAY -> List.of(new double[0], new double[] {-0.0, Double.NaN}, new double[16]);
    };
  }

  private static Object ordinary(ColumnType type, Random random) {
    return switch (type.kind()) {
      case STRING -> {
        int[] text =
            random
                .ints(random.nextInt(6), 0, CODE_POINTS.length)
                .map(i -> CODE_POINTS[i])
                .toArray();
        yield new String(text, 0, text.length);
      }
      case INT -> (Object) (random.nextInt() >> random.nextInt(32));
      case LONG -> (Object) (random.nextLong() >> random.nextInt(64));
      case DOUBLE -> (Object) Double.longBitsToDouble(random.nextLong());
      case DECIMAL -> {
        int bits = random.nextInt(BigInteger.TEN.pow(type.precision()).bitLength());
        BigDecimal number = new BigDecimal(new BigInteger(bits, random), type.scale());
        yield random.nextBoolean() ? number : number.negate();
      }
      case BOOLEAN -> (Object) random.nextBoolean();
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-100_000, 100_000));
      case TIMESTAMP -> LocalDateTime.ofInstant(instant(random), ZoneOffset.UTC);
      case INSTANT -> instant(random);
      case DOUBLE_ARRAY -> random.doubles(random.nextInt(20)).toArray();
    };
  }

  private static Instant instant(Random random) {
    return Instant.ofEpochSecond(
        random.nextInt() >> random.nextInt(32), random.nextInt(1_000_000_000));
  }
}
