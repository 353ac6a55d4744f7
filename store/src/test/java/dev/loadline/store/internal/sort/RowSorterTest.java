package dev.loadline.store.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.block.RowCodec;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSorterTest {
  private static final TableLayout LAYOUT =
      Catalog.EMPTY
          .evolve(
              List.of(
                  Table.named("T")
                      .column("Id", ColumnType.INT)
                      .column("Record", ColumnType.INT)
                      .key("Id")
                      .build()),
              1)
          .layout(0);

  private static final WorkerPool WORKER_POOL = new WorkerPool(work -> new Thread(work).start(), 3);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"0, true", "2097152, true", "67108864, false"})
  void everyDuplicateIsSeenInOrderWhetherOrNotRunsSpill(long sortBytes, boolean spills) {
    MemoryBudget budget = new MemoryBudget(sortBytes);
    KeepFirst resolver = new KeepFirst(-1);
    try (Scratch scratch = scratch(budget);
        RowSorter sorter = new RowSorter(LAYOUT, scratch, WORKER_POOL)) {
      add(sorter, 150_000, record -> record % 3);
      assertThat(Files.exists(folder.resolve("scratch"))).isEqualTo(spills);
      assertThat(records(sorter.sort(resolver))).containsExactly(0, 1, 2);
      assertThat(records(sorter.sort(new KeepLast()))).containsExactly(149_997, 149_998, 149_999);
    }
    assertThat(resolver.refused)
        .extracting(row -> row.getInt("Record"))
        .hasSize(150_000 - 3)
        .isSortedAccordingTo(Comparator.<Integer>comparingInt(r -> r % 3).thenComparing(r -> r));
    assertThat(budget.tryReserve(sortBytes + 1)).isFalse();
    assertThat(budget.tryReserve(sortBytes)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"2097152, 1", "2097152, 3", "67108864, 3"})
  void rangesPackedSideBySideGiveWhatAMapGives(long sortBytes, int threads) {
    int[] shuffled = new Random(1).ints(300_000, -200_000, 200_000).toArray();
    SortedMap<Integer, Object> lastOfEach = new TreeMap<>();
    IntStream.range(0, shuffled.length).forEach(record -> lastOfEach.put(shuffled[record], record));
    BitSet kept = new BitSet();
    try (Scratch scratch = scratch(new MemoryBudget(sortBytes));
        RowSorter sorter =
            new RowSorter(LAYOUT, scratch, new WorkerPool(WORKER_POOL.executor(), threads))) {
      add(sorter, shuffled.length, record -> shuffled[record]);

      List<Change.Write> writes =
          sorter.sort(
              new KeepLast() {
                @Override
                public void kept(BitSet records) {
                  kept.or(records);
                }
              });

      assertThat(writes).hasSize(1);
      assertThat(records(writes)).isEqualTo(List.copyOf(lastOfEach.values()));
      assertThat(kept.stream().boxed().toList())
          .isEqualTo(lastOfEach.values().stream().sorted().toList());
    }
  }

  @ParameterizedTest
  @CsvSource({"3", "8", "13"})
  void wideRowsThatSpillKeepTheirOrder(int records) {
    Table table =
        Table.named("T")
            .column("Id", ColumnType.INT)
            .column("Record", ColumnType.INT)
            .column("Text", ColumnType.STRING)
            .key("Id")
            .build();
    TableLayout wide = Catalog.EMPTY.evolve(List.of(table), 1).layout(0);
    String text = "x".repeat(2_500_000);
    try (Scratch scratch = scratch(new MemoryBudget(0));
        RowSorter sorter = new RowSorter(wide, scratch, WORKER_POOL)) {
      for (int record = 0; record < records; record++) {
        Row row = Row.of("Id", (records - 1 - record) % 3, "Record", record, "Text", text);
        Batch one =
            RowCodec.toBatch(List.of(new RowBuilder(wide).encode(row)), BlockSchema.of(wide));
        sorter.add(one, new int[] {record}, new int[] {record});
      }

      for (int again = 0; again < 2; again++) {
        assertThat(records(sorter.sort(new KeepLast())))
            .containsExactly(records - 1, records - 2, records - 3);
      }
    }
  }

  @Test
  void longRowsThatSortTogetherMakeNoOversizedBlock() {
    Table table =
        Table.named("T")
            .column("Id", ColumnType.INT)
            .column("Text", ColumnType.STRING)
            .key("Id")
            .build();
    TableLayout skewed = Catalog.EMPTY.evolve(List.of(table), 1).layout(0);
    String text = "x".repeat(4000);
    List<Row> rows =
        IntStream.range(0, 100_000)
            .mapToObj(id -> Row.of("Id", id, "Text", id < 1000 ? text : ""))
            .toList();
    List<Long> blockBytes = new ArrayList<>();
    try (Scratch scratch = scratch(new MemoryBudget(64 << 20));
        RowSorter sorter = new RowSorter(skewed, scratch, WORKER_POOL)) {
      SorterFeed.add(sorter, skewed, rows, new BitSet());

      SortedRun run = sorter.sort(new KeepLast()).getFirst().entries();

      assertThat(run.rows()).isEqualTo(100_000);
      run.batches(BlockSchema.of(skewed), KeyRange.ALL)
          .batches()
          .forEach(block -> blockBytes.add(block.rowBytes()));
    }
    assertThat(blockBytes)
        .hasSizeLessThan(30)
        .allMatch(bytes -> bytes < BlockWriter.TARGET_BYTES + 5000);
  }

  @Test
  void rowsAreCompletedAndPackedABlockAtATime() {
    List<String> steps = new ArrayList<>();
    KeepLast resolver =
        new KeepLast() {
          @Override
          public boolean completes(Partition partition) {
            return true;
          }

          @Override
          public Batches complete(Partition partition, Batch rows, int[] records) {
            steps.add("begun");
            Iterator<Batch> parts =
                List.of(rows.slice(0, 1), rows.slice(1, rows.size())).iterator();
            return () -> {
              steps.add(parts.hasNext() ? "part" : "ended");
              return parts.hasNext() ? parts.next() : null;
            };
          }
        };
    try (Scratch scratch = scratch(new MemoryBudget(64 << 20));
        RowSorter sorter = new RowSorter(LAYOUT, scratch, WorkerPool.ALONE)) {
      add(sorter, 150_000, record -> record);

      assertThat(records(sorter.sort(resolver)))
          .isEqualTo(IntStream.range(0, 150_000).boxed().toList());
    }
    assertThat(String.join(" ", steps) + " ").isEqualTo("begun part part ended ".repeat(19));
  }

  @Test
  void theArbiterDecidesAndMayDecideAgain() {
    KeepFirst resolver = new KeepFirst(0);
    try (Scratch scratch = scratch(new MemoryBudget(0));
        RowSorter sorter = new RowSorter(LAYOUT, scratch, WorkerPool.ALONE)) {
      add(sorter, 5, record -> record % 2);

      assertThat(records(sorter.sort(resolver))).containsExactly(2, 1);
      assertThat(resolver.kept.stream()).containsExactly(1, 2);
      assertThat(resolver.refused)
          .containsExactly(Row.of("Id", 0, "Record", 4), Row.of("Id", 1, "Record", 3));
      assertThat(records(sorter.sort(new KeepLast()))).containsExactly(4, 3);
    }
  }

  private static final class KeepFirst implements DuplicateResolver {
    final List<Row> refused = new ArrayList<>();
    final BitSet kept = new BitSet();
    private final int leftOut;

    KeepFirst(int leftOut) {
      this.leftOut = leftOut;
    }

    @Override
    public boolean admits(int record) {
      return record != leftOut;
    }

    @Override
    public boolean keepsLast() {
      return false;
    }

    @Override
    public void refused(RowOrigin earlier, RowOrigin later, Row row) {
      assertThat(later.line()).isEqualTo(later.record() + 1000);
      refused.add(row);
    }

    @Override
    public void kept(BitSet records) {
      kept.or(records);
    }
  }

  private Scratch scratch(MemoryBudget sortMemory) {
    return new Scratch(folder.resolve("scratch"), new MemoryBudget(0), sortMemory);
  }

  private static void add(RowSorter sorter, int records, IntUnaryOperator keyOf) {
    List<Row> rows =
        IntStream.range(0, records)
            .mapToObj(record -> Row.of("Id", keyOf.applyAsInt(record), "Record", record))
            .toList();
    SorterFeed.add(sorter, LAYOUT, rows, new BitSet());
  }

  private static List<Object> records(List<Change.Write> writes) {
    List<Object> records = new ArrayList<>();
    writes.forEach(
        write -> write.entries().all().forEach(entry -> records.add(LAYOUT.read(entry, 1))));
    return records;
  }
}
