package dev.loadline.store.internal.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.sort.RowSorter.Origin;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"0, true", "2097152, true", "67108864, false"})
  void everyDuplicateIsSeenInOrderWhetherOrNotRunsSpill(long sortBytes, boolean spills) {
    MemoryBudget budget = new MemoryBudget(sortBytes);
    int[] duplicates = {0};
    try (Scratch scratch = scratch(budget);
        RowSorter sorter = new RowSorter(LAYOUT, scratch)) {
      add(sorter, 90_000, 3);
      assertThat(Files.exists(folder.resolve("scratch"))).isEqualTo(spills);

      List<Change.Write> writes =
          sorter.sort(
              new KeepLast() {
                @Override
                public boolean prefersLater(Origin earlier, Origin later, Row row) {
                  duplicates[0] += later.record() == earlier.record() + 3 ? 1 : 0;
                  return true;
                }
              });
      assertThat(records(writes)).containsExactly(89_997, 89_998, 89_999);
    }
    assertThat(duplicates[0]).isEqualTo(90_000 - 3);
    assertThat(budget.tryReserve(sortBytes + 1)).isFalse();
    assertThat(budget.tryReserve(sortBytes)).isTrue();
  }

  @Test
  void theArbiterDecidesAndMayDecideAgain() {
    List<Integer> kept = new ArrayList<>();
    List<Row> refused = new ArrayList<>();
    try (Scratch scratch = scratch(new MemoryBudget(0));
        RowSorter sorter = new RowSorter(LAYOUT, scratch)) {
      add(sorter, 5, 2);
      List<Change.Write> writes =
          sorter.sort(
              new RowSorter.Arbiter() {
                @Override
                public boolean admits(int record) {
                  return record != 0;
                }

                @Override
                public boolean prefersLater(Origin earlier, Origin later, Row row) {
                  assertThat(later.line()).isEqualTo(later.record() + 1000);
                  refused.add(row);
                  return false;
                }

                @Override
                public void kept(int record) {
                  kept.add(record);
                }
              });

      assertThat(records(writes)).containsExactly(2, 1).isEqualTo(kept);
      assertThat(refused)
          .containsExactly(Row.of("Id", 0, "Record", 4), Row.of("Id", 1, "Record", 3));
      assertThat(records(sorter.sort(new KeepLast()))).containsExactly(4, 3);
    }
  }

  private Scratch scratch(MemoryBudget sortMemory) {
    return new Scratch(folder.resolve("scratch"), new MemoryBudget(0), sortMemory);
  }

  private static void add(RowSorter sorter, int records, int keys) {
    RowBuilder row = new RowBuilder(LAYOUT);
    for (int record = 0; record < records; record++) {
      row.clear();
      row.cell(0).integer(record % keys);
      row.cell(1).integer(record);
      sorter.add(row, false, record, record + 1000);
    }
  }

  private static List<Object> records(List<Change.Write> writes) {
    List<Object> records = new ArrayList<>();
    writes.forEach(
        write -> write.entries().all().forEach(entry -> records.add(LAYOUT.read(entry, 1))));
    return records;
  }
}
