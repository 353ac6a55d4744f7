package dev.loadline.store.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

class GroupTableTest {
  private static final List<ColumnType> TYPES =
      List.of(
          ColumnType.LONG,
          ColumnType.DOUBLE,
          ColumnType.STRING,
          ColumnType.INSTANT,
          ColumnType.decimal(38, 0));

  @Property(seed = "17", tries = 60)
  void numbersKeysAsAMapInTheOrderOfFirstRowsDoes(@ForAll long seed) {
    Random random = new Random(seed);
    List<ColumnType> types =
        random.ints(random.nextInt(4), 0, TYPES.size()).mapToObj(TYPES::get).toList();
    int different = List.of(3, 40, 5000).get(random.nextInt(3));
    GroupTable table = new GroupTable(types);
    Map<List<@Nullable Object>, Integer> model = new HashMap<>();
    Map<Integer, Long> hashOfGroup = new HashMap<>();
    for (int batch = 0; batch < 4; batch++) {
      int rows = random.nextInt(1, 2000);
      Vector[] keys =
          types.stream().map(type -> column(type, rows, different, random)).toArray(Vector[]::new);
      int[] known =
          IntStream.range(0, rows).map(row -> model.getOrDefault(keyOf(keys, row), -1)).toArray();
      int[] expected =
          IntStream.range(0, rows)
              .map(row -> model.computeIfAbsent(keyOf(keys, row), key -> model.size()))
              .toArray();

      assertThat(table.find(keys, rows)).isEqualTo(known);
      assertThat(table.add(keys, rows)).isEqualTo(expected);

      Vector[] kept =
          IntStream.range(0, keys.length)
              .mapToObj(column -> table.key(column, expected, rows))
              .toArray(Vector[]::new);
      assertThat(IntStream.range(0, rows))
          .allMatch(row -> keyOf(kept, row).equals(keyOf(keys, row)));
      long[] hashes = GroupTable.hashes(keys, rows);
      assertThat(IntStream.range(0, rows))
          .allMatch(
              row ->
                  hashOfGroup.computeIfAbsent(expected[row], group -> hashes[row]) == hashes[row]);
    }
  }

  /** Its rows share their text, if they have few values. */
  private static Vector column(ColumnType type, int rows, int different, Random random) {
    Vector values = new Vector(type, different);
    values.addNull();
    for (int i = 1; i < different; i++) {
      int number = random.nextInt(different) - 1;
      values.value(
          switch (type.kind()) {
            case DOUBLE -> number == 1 ? Double.NaN : number * (random.nextBoolean() ? 1.0 : -1.0);
            case STRING -> "\0".repeat((number + 1) % 12) + (number > 11 ? number : "");
            case INSTANT -> Instant.ofEpochSecond(number / 2, number & 1);
            case DECIMAL -> BigInteger.valueOf(number).shiftLeft(63);
            default -> (long) number << 62 | number / 4;
          });
    }
    return values.select(random.ints(rows, 0, different).toArray(), 0, rows);
  }

  private static List<@Nullable Object> keyOf(Vector[] keys, int row) {
    List<@Nullable Object> key = new ArrayList<>();
    for (Vector column : keys) {
      key.add(column.get(row) instanceof Double real ? (Object) (real + 0.0) : column.get(row));
    }
    return key;
  }
}
