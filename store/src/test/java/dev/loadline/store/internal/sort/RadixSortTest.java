package dev.loadline.store.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.block.RandomRows;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RadixSortTest {

  @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
  void threadsSortManyRowsAsOneDoes(@ForAll long seed) {
    Random random = new Random(seed);
    RandomRows table = new RandomRows(random);
    List<Batch> some = new ArrayList<>();
    for (int batch = 0; batch < 3; batch++) {
      some.add(
          RowCodec.toBatch(
                  IntStream.range(0, 1000).mapToObj(row -> table.next()).toList(), table.schema)
              .materialized());
    }
    BatchList rows = new BatchList(random.ints(100, 0, some.size()).mapToObj(some::get).toList());
    SortedRows alone = RadixSort.sort(rows, table.schema.keySize(), WorkerPool.ALONE, () -> {});

    SortedRows shared =
        RadixSort.sort(
            rows,
            table.schema.keySize(),
            new WorkerPool(work -> new Thread(work).start(), 3),
            () -> {});

    assertThat(Arrays.mismatch(shared.addresses(), alone.addresses())).isEqualTo(-1);
    assertThat(shared.repeats()).isEqualTo(alone.repeats());
  }

  @Property(seed = "4", tries = 200, shrinking = ShrinkingMode.OFF)
  void agreesWithAStableSortOfTheKeysCells(@ForAll long seed) {
    Random random = new Random(seed);
    RandomRows table = new RandomRows(random);
    List<List<Entry>> added = new ArrayList<>();
    List<Batch> batches = new ArrayList<>();
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      added.add(Stream.generate(table::next).limit(1L << random.nextInt(12)).toList());
      batches.add(RowCodec.toBatch(added.getLast(), table.schema));
    }
    BatchList rows = new BatchList(batches);
    IntFunction<Entry> at =
        address -> added.get(BatchList.batchOf(address)).get(BatchList.rowOf(address));
    int[] expected =
        Arrays.stream(rows.addresses())
            .boxed()
            .sorted((left, right) -> at.apply(left).compareKey(at.apply(right)))
            .mapToInt(i -> i)
            .toArray();
    BitSet repeats = new BitSet();
    for (int i = 1; i < expected.length; i++) {
      repeats.set(i, at.apply(expected[i]).compareKey(at.apply(expected[i - 1])) == 0);
    }

    SortedRows sorted = RadixSort.sort(rows, table.schema.keySize(), WorkerPool.ALONE, () -> {});

    assertThat(sorted.addresses()).isEqualTo(expected);
    assertThat(sorted.repeats()).isEqualTo(repeats);

    SortedRows inTwoSteps =
        RadixSort.sortTies(
            RadixSort.sort(rows, 1, WorkerPool.ALONE, () -> {}),
            1,
            table.schema.keySize(),
            WorkerPool.ALONE,
            () -> {});
    assertThat(inTwoSteps.addresses()).isEqualTo(expected);
    assertThat(inTwoSteps.repeats()).isEqualTo(repeats);
  }
}
