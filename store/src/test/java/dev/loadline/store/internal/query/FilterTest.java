package dev.loadline.store.internal.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.block.Block;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.BlockLayer;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.value.Values;
import dev.loadline.store.internal.view.View;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every column rises with the id, so that blocks of 100 rows have statistics that tell. */
class FilterTest {

  private static final Catalog CATALOG =
      Catalog.EMPTY.evolve(
          List.of(
              Table.named("T")
                  .column("Id", ColumnType.INT)
                  .column("Day", ColumnType.INT)
                  .column("Book", ColumnType.STRING)
                  .column("Pv", ColumnType.DOUBLE)
                  .column("Wide", ColumnType.decimal(38, 0))
                  .column("At", ColumnType.INSTANT)
                  .key("Id", "Day")
                  .partitionBy("Day")
                  .build()),
          1);
  private static final TableLayout LAYOUT = CATALOG.layout("T");

  private final List<String> fetched = new ArrayList<>();
  private final List<StoreException> noted = new ArrayList<>();
  private final NavigableMap<Partition, Chunks> days = new TreeMap<>();
  private final List<Row> rows = new ArrayList<>();
  private boolean damaged;

  @Test
  void aScanFetchesOnlyTheColumnsThatItUses() {
    Query all = table(1000, 1);

    assertThat(all.aggregate(List.of(), Aggregate.sum("Pv"), Aggregate.count())).hasSize(1);

    assertThat(fetched).hasSize(10).containsOnly("Pv");
  }

  @Test
  void aBlockThatCannotMatchHasNoColumnFetched() {
    Query some = table(1000, 1).where(Condition.greaterThan("Pv", 350.0));

    assertThat(some.distinct("Book")).isNotEmpty();

    assertThat(fetched).containsExactly("Pv", "Book", "Pv", "Book");
  }

  @Test
  void skippingChangesNoResult() {
    Query all = table(1000, 1);
    Random random = new Random(3);
    for (int trial = 0; trial < 400; trial++) {
      Selection selection = selection(random, 2);

      assertThat(ids(all.where(selection.condition)))
          .as("%s", selection.condition)
          .isEqualTo(rows.stream().filter(selection.test).map(row -> row.get("Id")).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 40})
  void partitionsAreMergedInKeyOrder(int partitions) {
    Query all = table(6000, partitions);

    assertThat(ids(all)).isEqualTo(IntStream.range(0, 6000).boxed().toList());
    assertThat(all.list()).isEqualTo(rows);
  }

  @Test
  void damageInAColumnThatIsDecodedLateIsNoted() {
    Query all = table(100, 1);
    damaged = true;

    assertThatThrownBy(() -> all.distinct("Book"))
        .isInstanceOf(StoreException.class)
        .satisfies(thrown -> assertThat(noted).containsExactly((StoreException) thrown));
  }

  private record Selection(Condition condition, Predicate<Row> test) {}

  private Selection selection(Random random, int depth) {
    String column = LAYOUT.table().columnNames().get(random.nextInt(6));
    // At the edge of a block, or next to it.
    Object value = row(100 * random.nextInt(11) + random.nextInt(-1, 2), 1).get(column);
    Object other = row(random.nextInt(1000), 1).get(column);
    if (value == null || other == null) {
      return new Selection(Condition.isNull(column), row -> row.isNull(column));
    }
    return switch (random.nextInt(depth == 0 ? 6 : 10)) {
      case 0 -> new Selection(Condition.equal(column, value), is(column, value, o -> o == 0));
      case 1 -> new Selection(Condition.lessThan(column, value), is(column, value, o -> o < 0));
      case 2 -> new Selection(Condition.atMost(column, value), is(column, value, o -> o <= 0));
      case 3 -> new Selection(Condition.greaterThan(column, value), is(column, value, o -> o > 0));
      case 4 -> new Selection(Condition.atLeast(column, value), is(column, value, o -> o >= 0));
      case 5 ->
          new Selection(
              Condition.in(column, List.of(value, other)),
              is(column, value, o -> o == 0).or(is(column, other, o -> o == 0)));
      case 6 -> {
        Selection negated = selection(random, depth - 1);
        yield new Selection(negated.condition.negate(), negated.test.negate());
      }
      default -> {
        Selection left = selection(random, depth - 1);
        Selection right = selection(random, depth - 1);
        yield random.nextBoolean()
            ? new Selection(left.condition.and(right.condition), left.test.and(right.test))
            : new Selection(left.condition.or(right.condition), left.test.or(right.test));
      }
    };
  }

  private static Predicate<Row> is(String column, Object value, IntPredicate order) {
    return row -> !row.isNull(column) && order.test(Values.compare(row.get(column), value));
  }

  private static List<Object> ids(Query query) {
    List<Object> ids = new ArrayList<>();
    ((StoredRows) query)
        .batches()
        .forEach(
            batch ->
                IntStream.range(0, batch.size()).forEach(i -> ids.add(batch.column(0).get(i))));
    return ids;
  }

  private static Row row(int id, int partitions) {
    return Row.of(
        "Id",
        id,
        "Day",
        id % partitions,
        "Book",
        id / 100 == 3 ? null : "desk-%04d".formatted(id / 3),
        "Pv",
        id == 500 ? -0.0 : id - 500.0,
        "Wide",
        id % 7 == 3 ? null : BigDecimal.valueOf(id - 500).scaleByPowerOfTen(17).setScale(0),
        "At",
        Instant.ofEpochMilli(7L * id));
  }

  private Query table(int size, int partitions) {
    RowBuilder builder = new RowBuilder(LAYOUT);
    for (int id = 0; id < size; id++) {
      rows.add(row(id, partitions));
      Entry entry = builder.encode(rows.getLast());
      Chunks day = days.computeIfAbsent(LAYOUT.partitionOf(entry), first -> new Chunks());
      day.writer.add(entry);
      if (id / partitions % 100 == 99) {
        day.writer.flush();
      }
    }
    days.values().forEach(day -> day.writer.flush());
    View view =
        new View() {
          @Override
          public List<Partition> partitions(int table) {
            return List.copyOf(days.keySet());
          }

          @Override
          public Layers layers(Partition partition) {
            return days.containsKey(partition)
                ? new Layers(List.of(days.get(partition)))
                : Layers.NONE;
          }
        };
    return new ViewTables(CATALOG, view).query("T");
  }

  /** Blocks in their parts, as the store has them. */
  private final class Chunks extends BlockLayer {
    @Override
    public byte @Nullable [] lastKeyAtRow(long rows) {
      throw new AssertionError("So few rows are one part.");
    }

    private final NavigableMap<byte[], List<byte[]>> parts = new TreeMap<>(Arrays::compareUnsigned);
    private final BlockWriter writer =
        new BlockWriter(BlockSchema.of(LAYOUT), (key, block) -> parts.put(key, Block.parts(block)));

    @Override
    protected Blocks blocksOf(KeyRange range) {
      Iterator<Map.Entry<byte[], List<byte[]>>> rest =
          parts.tailMap(range.from()).entrySet().iterator();
      return () -> rest.hasNext() ? open(rest.next()) : null;
    }

    private Found open(Map.Entry<byte[], List<byte[]>> block) {
      return new Found(
          block.getKey(),
          Block.open(
              block.getValue().getFirst(),
              id -> {
                fetched.add(LAYOUT.columnsById().get(id).name());
                return damaged ? new byte[12] : block.getValue().get(id + 1);
              }));
    }

    @Override
    protected @Nullable Block blockFor(byte[] key) {
      Found found = blocksOf(new KeyRange(key, null)).next();
      return found == null ? null : found.block();
    }

    @Override
    protected byte[] packed(byte[] lastKey) {
      throw new AssertionError("A scan copies no block.");
    }

    @Override
    protected void noteDamage(StoreException damage) {
      noted.add(damage);
    }
  }
}
