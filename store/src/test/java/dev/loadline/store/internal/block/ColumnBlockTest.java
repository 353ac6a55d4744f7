package dev.loadline.store.internal.block;

import static dev.loadline.store.internal.block.RandomRows.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.SortOrder;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class ColumnBlockTest {

  private static final BlockSchema PRICES =
      new BlockSchema(1, List.of(ColumnType.STRING, ColumnType.STRING, ColumnType.DOUBLE), 1);

  @Property(seed = "1", tries = 100, shrinking = ShrinkingMode.OFF)
  void aColumnIsBoundedByTheWordsOfItsValues(@ForAll long seed) {
    Random random = new Random(seed);
    RandomRows table = new RandomRows(random);
    Batch rows = RowCodec.toBatch(table.sorted(1 << random.nextInt(11)), table.schema);
    ChunkWriter writer = new ChunkWriter();
    for (int id = 0; id < rows.width(); id++) {
      Vector column = rows.column(id);
      List<Long> words =
          IntStream.range(0, rows.size())
              .filter(row -> !column.isNull(row))
              .mapToObj(row -> SortOrder.word(column, row, 0))
              .sorted(Long::compareUnsigned)
              .toList();

      PackedColumn packed = writer.pack(column, false);

      assertThat(packed.hasNulls()).isEqualTo(words.size() < rows.size());
      assertThat(packed.least()).isEqualTo(words.isEmpty() ? -1 : words.getFirst());
      assertThat(packed.greatest()).isEqualTo(words.isEmpty() ? 0 : words.getLast());
    }
  }

  @Property(seed = "1", tries = 200, shrinking = ShrinkingMode.OFF)
  void everyWayOfReadingGivesTheRowsThatWerePacked(@ForAll long seed) {
    Random random = new Random(seed);
    RandomRows table = new RandomRows(random);
    List<Entry> rows = table.sorted(1 << random.nextInt(12));
    byte[] packed = new BlockBuilder(RowCodec.toBatch(rows, table.schema), table.schema).finish();
    List<byte[]> parts = Block.parts(packed);
    Block block =
        random.nextBoolean()
            ? Block.open(packed)
            : Block.open(parts.getFirst(), id -> parts.get(id + 1));
    if (random.nextBoolean()) {
      block.load();
    }
    int from = random.nextInt(rows.size());
    int to = random.nextInt(from, rows.size()) + 1;

    assertThat(texts(block.entries(0, rows.size()))).isEqualTo(texts(rows));
    assertThat(texts(rows.stream().map(row -> block.find(row.key())).toList()))
        .isEqualTo(texts(rows));
    assertThat(block.indexOf(KeyRange.justAfter(rows.get(from).key()))).isEqualTo(from + 1);
    HashedRows hashed = new HashedRows(block);
    List<Entry> live = rows.stream().filter(row -> !row.deleted()).toList();
    assertThat(texts(live.stream().map(row -> hashed.find(row.key())).toList()))
        .isEqualTo(texts(live));
    byte[] other = table.next().key();
    assertThat(hashed.find(other) == null).isEqualTo(block.find(other) == null);
    Batch batch = block.batch(table.schema, from, to);
    for (int row = from; row < to; row++) {
      assertThat(batch.isDeleted(row - from)).isEqualTo(rows.get(row).deleted());
      for (int id = 0; id < batch.width(); id++) {
        Vector column = batch.column(id);
        assertThat(column.get(row - from)).isEqualTo(table.layout.read(rows.get(row), id));
        long word = SortOrder.word(column, row - from, 0);
        assertThat(column.isNull(row - from) || batch.statistics().mayHold(id, word, word))
            .isTrue();
      }
    }
  }

  @Test
  void onlyTheColumnsThatAreAskedForAreFetched() {
    List<byte[]> parts = Block.parts(prices());
    List<Integer> fetched = new ArrayList<>();
    IntFunction<byte[]> chunks =
        id -> {
          fetched.add(id);
          return parts.get(id + 1);
        };
    Batch batch = Block.open(parts.getFirst(), chunks).batch(PRICES, 0, 1000);

    assertThat(batch.column(2).get(999)).isEqualTo(9.99);
    assertThat(batch.statistics().mayHold(2, word(9.99), word(20))).isTrue();
    assertThat(batch.statistics().mayHold(2, word(10), word(20))).isFalse();
    assertThat(batch.statistics().mayHold(2, word(-5), word(-0.01))).isFalse();
    assertThat(fetched).containsExactly(2);
  }

  @Test
  void sharedStartsRepeatsAndDecimalDigitsTakeLittleRoom() {
    List<byte[]> parts = Block.parts(prices());

    // For 1,000 rows: 12 bits of each id, 2 bits of each book and 10 bits of each price.
    assertThat(parts.get(1).length).isBetween(1500, 1560);
    assertThat(parts.get(2).length).isBetween(250, 330);
    assertThat(parts.get(3).length).isBetween(1250, 1290);
  }

  @Test
  void aColumnThatWasAddedLaterIsNull() {
    List<ColumnType> types = new ArrayList<>(PRICES.types());
    types.add(ColumnType.DATE);

    Batch batch = Block.open(prices()).batch(new BlockSchema(2, types, 1), 10, 20);

    assertThat(batch.column(3).size()).isEqualTo(10);
    assertThat(batch.column(3).get(9)).isNull();
  }

  /** Damage that leaves other sound values is for the checksums of RocksDB and the journal. */
  @Test
  void aDamagedBlockIsReadOrRefused() {
    Random random = new Random(3);
    int refused = 0;
    for (int i = 0; i < 100; i++) {
      RandomRows table = new RandomRows(random);
      byte[] sound =
          new BlockBuilder(RowCodec.toBatch(table.sorted(70), table.schema), table.schema).finish();
      for (int copy = 0; copy < 50; copy++) {
        byte[] damaged =
            Arrays.copyOf(sound, copy % 5 == 0 ? random.nextInt(1, sound.length) : sound.length);
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        try {
          Block block = Block.open(damaged);
          assertThat(block.entries(0, block.size())).hasSize(block.size());
          assertThat(block.get(block.size() - 1)).isNotNull();
        } catch (StoreException e) {
          assertThat(e).hasMessageStartingWith("A block of rows is damaged: ");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  private static long word(double price) {
    return SortOrder.word(Vector.constant(ColumnType.DOUBLE, price, 1), 0, 0);
  }

  private static byte[] prices() {
    Vector[] columns = PRICES.newVectors(1000);
    for (int i = 0; i < 1000; i++) {
      columns[0].value("PRICE-" + (7000 + i));
      columns[1].value("Book " + i % 4);
      columns[2].real(i / 100.0);
    }
    return new BlockBuilder(Batch.of(columns, null), PRICES).finish();
  }
}
