package dev.loadline.store.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchList;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.block.RandomRows;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class BlockScatterTest {

  @Property(seed = "1", tries = 150, shrinking = ShrinkingMode.OFF)
  void blocksHaveTheCellsThatFetchingEachGives(@ForAll long seed) {
    Random random = new Random(seed);
    RandomRows table = new RandomRows(random);
    List<Batch> batches = new ArrayList<>();
    for (int left = random.nextInt(20); left >= 0; left--) {
      List<Entry> entries = Stream.generate(table::next).limit(1L << random.nextInt(8)).toList();
      batches.add(RowCodec.toBatch(entries, table.schema).materialized());
    }
    BatchList rows = new BatchList(batches);
    List<Integer> shuffled = new ArrayList<>(IntStream.of(rows.addresses()).boxed().toList());
    Collections.shuffle(shuffled, random);
    int[] addresses = shuffled.stream().mapToInt(address -> address).toArray();
    List<BlockCutter.Stretch> blocks = new ArrayList<>();
    for (int from = 0; from < addresses.length; from = blocks.getLast().to() + random.nextInt(3)) {
      blocks.add(
          new BlockCutter.Stretch(
              from, Math.min(addresses.length, from + 1 + random.nextInt(100)), 0));
    }
    WorkerPool threads = new WorkerPool(work -> new Thread(work).start(), 1 + random.nextInt(3));

    BlockScatter scatter = new BlockScatter(rows, addresses, blocks, threads);

    BlockScatter.Room room = new BlockScatter.Room();
    for (int id = 0; id < table.schema.types().size(); id++) {
      scatter.select(id);
      for (int block = 0; block < blocks.size(); block++) {
        Batch fetched = rows.gather(addresses, blocks.get(block).from(), blocks.get(block).to());
        assertThat(valuesOf(scatter.column(block, room))).isEqualTo(valuesOf(fetched.column(id)));
      }
    }
  }

  private static Object[] valuesOf(Vector column) {
    return IntStream.range(0, column.size()).mapToObj(column::get).toArray();
  }
}
