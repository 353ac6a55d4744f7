package dev.loadline.store.internal.rocks;

import static dev.loadline.store.internal.codec.RandomValues.pick;

import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.RandomValues;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A random table, with rows and conditions for it. Each column has few values, so they meet often.
 */
final class RandomTable {
  /** A condition, and what it should mean. */
  record Selection(Condition condition, Predicate<Row> test) {}

  private record Pool(ColumnType type, List<Object> values) {}

  private final String name;
  private final Random random;
  private final Map<String, Pool> columns = new LinkedHashMap<>();
  private final List<String> key = new ArrayList<>();
  private final int partitionPlace;

  RandomTable(String name, Random random) {
    this.name = name;
    this.random = random;
    int keySize = random.nextInt(1, 4);
    partitionPlace = random.nextInt(-1, keySize);
    addColumn();
    for (int place = 0; place < keySize; place++) {
      key.add(
          addColumn(
              pick(random, RandomValues.KEY_TYPES), place == partitionPlace ? 4 : 40 / keySize));
    }
    addColumn();
    columns.put("Text", new Pool(ColumnType.STRING, List.of("short", "long".repeat(400))));
  }

  void addColumn() {
    addColumn(
        random.nextInt(8) == 0 ? ColumnType.DOUBLE_ARRAY : pick(random, RandomValues.KEY_TYPES), 4);
  }

  private String addColumn(ColumnType type, int values) {
    String column = "C" + columns.size();
    columns.put(
        column,
        new Pool(
            type, Stream.generate(() -> RandomValues.of(type, random)).limit(values).toList()));
    return column;
  }

  /** The definition, with its columns declared in a new order each time. */
  Table table() {
    List<String> names = new ArrayList<>(columns.keySet());
    Collections.shuffle(names, random);
    Table.Builder table = Table.named(name).key(key.toArray(String[]::new));
    names.forEach(column -> table.column(column, columns.get(column).type));
    return (partitionPlace < 0 ? table : table.partitionBy(key.get(partitionPlace))).build();
  }

  Row row() {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String column : columns.keySet()) {
      values.put(column, key.contains(column) || random.nextInt(4) > 0 ? value(column) : null);
    }
    return Row.from(values);
  }

  /** One partition, or the whole of a table that has none. */
  Selection partition() {
    return partitionPlace < 0
        ? new Selection(Condition.all(), row -> true)
        : equal(key.get(partitionPlace));
  }

  Selection selection(Table table) {
    String column = pick(random, random.nextBoolean() ? key : table.columnNames());
    Object value = value(column);
    return switch (random.nextInt(14)) {
      case 0 -> equal(column);
      case 1 ->
          new Selection(
              Condition.lessThan(column, value), compares(column, value, order -> order < 0));
      case 2 ->
          new Selection(
              Condition.atMost(column, value), compares(column, value, order -> order <= 0));
      case 3 ->
          new Selection(
              Condition.greaterThan(column, value), compares(column, value, order -> order > 0));
      case 4 ->
          new Selection(
              Condition.atLeast(column, value), compares(column, value, order -> order >= 0));
      case 5 -> new Selection(Condition.isNull(column), row -> row.isNull(column));
      case 6 -> {
        Object other = value(column);
        yield new Selection(
            Condition.in(column, List.of(value, other)), is(column, value).or(is(column, other)));
      }
      case 7 -> new Selection(Condition.matching("a test", is(column, value)), is(column, value));
      case 8 ->
          key.stream()
              .limit(random.nextInt(1, 4))
              .map(this::equal)
              .reduce(RandomTable::and)
              .orElseThrow();
      case 9 -> and(selection(table), selection(table));
      case 10 -> {
        Selection left = selection(table);
        Selection right = selection(table);
        yield new Selection(left.condition.or(right.condition), left.test.or(right.test));
      }
      case 11 -> {
        Selection negated = selection(table);
        yield new Selection(negated.condition.negate(), negated.test.negate());
      }
      case 12 -> new Selection(Condition.none(), row -> false);
      default -> partition();
    };
  }

  private Selection equal(String column) {
    Object value = value(column);
    return new Selection(Condition.equal(column, value), is(column, value));
  }

  private Object value(String column) {
    return pick(random, columns.get(column).values);
  }

  private static Selection and(Selection left, Selection right) {
    return new Selection(left.condition.and(right.condition), left.test.and(right.test));
  }

  private static Predicate<Row> is(String column, Object value) {
    return compares(column, value, order -> order == 0);
  }

  private static Predicate<Row> compares(String column, Object value, IntPredicate order) {
    return row -> !row.isNull(column) && order.test(Values.compare(row.get(column), value));
  }
}
