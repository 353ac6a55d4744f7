package dev.loadline.it.formats;

import static dev.loadline.it.formats.FormatFixture.MON;
import static dev.loadline.it.formats.FormatFixture.PLAIN_ROWS;
import static dev.loadline.it.formats.FormatFixture.WED;
import static dev.loadline.it.formats.FormatFixture.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.store.Row;
import dev.loadline.store.internal.rocks.StoreExport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes on from a store of format 1, beside a model of what {@code Things} must hold. */
class UpgradeIT {

  private static final LocalDate THU = WED.plusDays(1);
  private static final byte COLUMN_BLOCK = 2;

  @TempDir Path work;
  private MemoryNode node;
  private final TreeSet<Row> model =
      new TreeSet<>(
          Comparator.comparing((Row row) -> (LocalDate) row.get("Day"))
              .thenComparing(row -> (Integer) row.get("Id")));

  @BeforeEach
  void upgrade() throws IOException {
    ReleasedFiles.FORMAT_1.unpack("store", work);
    node = ReleasedFiles.FORMAT_1.nodeIn(work);
    node.start(FormatFixture.lastDataset(work));
    model.addAll(ReleasedFiles.things());
  }

  @AfterEach
  void closeNode() {
    node.close();
  }

  @Test
  void aPartitionGetsDeltasAndIsThenRewrittenByColumn() {
    assertThat(storedBlocks()).isNotEmpty().doesNotContain(COLUMN_BLOCK);
    load("a few", rows(MON, 10, 20));
    unload(MON, 30);
    assertThat(storedBlocks()).doesNotContain(COLUMN_BLOCK);
    assertHoldsTheModel();

    // Deltas may reach 4,096, and these leave most of the old rows as they were.
    load("many", rows(MON, PLAIN_ROWS - 100, PLAIN_ROWS + 4000));

    assertThat(storedBlocks()).contains(COLUMN_BLOCK);
    assertHoldsTheModel();
    node.start(FormatFixture.lastDataset(work));
    assertHoldsTheModel();
    assertThat(node.verify().findings()).isEmpty();
  }

  @Test
  void aJournalWithBothFormatsGivesTheStoreAgain() throws IOException {
    goOn();
    assertThat(node.journal.records(0))
        .map(record -> (int) record.bytes()[0])
        .startsWith(1)
        .endsWith(2);

    startWithNoStore();

    assertHoldsTheModel();
    assertThat(node.verify().findings()).isEmpty();
  }

  @Test
  void anOldSnapshotTakesANewTailAndANewSnapshotKeepsOldBlocks() throws IOException {
    ReleasedFiles.FORMAT_1.unpack("snapshots", work);
    goOn();
    trimToTheNewestSnapshot(1);
    startWithNoStore();
    assertHoldsTheModel();

    node.snapshot();
    trimToTheNewestSnapshot(2);
    startWithNoStore();

    assertHoldsTheModel();
    assertThat(node.verify().findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoreBringsBackRowsThatWereReplacedAfterTheUpgrade(boolean fromTheSnapshot)
      throws IOException {
    if (fromTheSnapshot) {
      ReleasedFiles.FORMAT_1.unpack("snapshots", work);
      trimToTheNewestSnapshot(1);
    }
    succeed(Command.replace("things").id("wrong").scope("Day", MON).rows(rows(MON, 0, 500)));
    assertThat(node.rows("Things")).hasSize(502);

    succeed(Command.restoreTo("wrong").scope("Day", MON));

    assertHoldsTheModel();
    assertThat(node.verify().findings()).isEmpty();
  }

  @Test
  void aRestoreGoesBackToAPointBeforeTheUpgrade() {
    goOn();

    succeed(Command.restoreTo("added").all(true));

    model.clear();
    model.addAll(ReleasedFiles.things());
    model.remove(plain(WED, 0));
    model.remove(FormatFixture.WITH_ADDED_COLUMN);
    model.add(plain(MON, 1));
    assertHoldsTheModel();
  }

  @ParameterizedTest
  @ValueSource(strings = {"start", "added"})
  void aReplayRunsThroughBothFormats(String point) {
    goOn();

    succeed(Command.replayFrom(point));

    assertHoldsTheModel();
    assertThat(node.verify().findings()).isEmpty();
  }

  /** Gives an old partition deltas, and adds one that is packed by column. */
  private void goOn() {
    load("deltas", rows(MON, 100, 300));
    unload(MON, 1000);
    load("a new day", rows(THU, 0, 500));
    assertThat(storedBlocks()).contains(COLUMN_BLOCK);
  }

  /** With a value in every column. */
  private static List<Row> rows(LocalDate day, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            id -> {
              Map<String, Object> cells = new HashMap<>(FormatFixture.EVERY_TYPE.toMap());
              cells.putAll(Map.of("Day", day, "Id", id, "Added", "new " + id));
              return Row.from(cells);
            })
        .toList();
  }

  private void load(String id, List<Row> rows) {
    succeed(Command.load("things").id(id).rows(rows));
    rows.forEach(model::remove);
    model.addAll(rows);
  }

  private void unload(LocalDate day, int id) {
    succeed(Command.unload("things").scope("Day", day).scope("Id", id));
    model.remove(plain(day, id));
  }

  private void succeed(Command.Builder command) {
    Outcome outcome = node.run(command);
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Outcome.Status.OK);
  }

  private void assertHoldsTheModel() {
    assertThat(node.rows("Things")).map(ReleasedFiles::withoutNulls).isEqualTo(List.copyOf(model));
    try (Reading reading = node.loader().read(Duration.ZERO)) {
      for (Row row : model) {
        assertThat(reading.find("Things", row.get("Day"), row.get("Id")))
            .map(ReleasedFiles::withoutNulls)
            .contains(row);
      }
    }
    assertThat(
            node.rows("Totals").stream()
                .collect(Collectors.toMap(total -> total.get("Day"), total -> total.get("Things"))))
        .isEqualTo(
            model.stream()
                .collect(Collectors.groupingBy(row -> row.get("Day"), Collectors.counting())));
  }

  private void startWithNoStore() throws IOException {
    node.stop();
    DurableFiles.delete(work.resolve("store"));
    node.start(FormatFixture.lastDataset(work));
  }

  private void trimToTheNewestSnapshot(int snapshots) {
    var kept = node.loader().stores().repository(0).orElseThrow().contents().snapshots();
    assertThat(kept).hasSize(snapshots);
    node.journal.trim(0, kept.stream().mapToLong(one -> one.place().offset()).max().orElseThrow());
  }

  /** The first byte of each part of each block. Only a column block's directory starts with 2. */
  private List<Byte> storedBlocks() {
    List<Byte> starts = new ArrayList<>();
    try (SegmentView view = node.loader().view(0, Duration.ZERO)) {
      StoreExport.write(
          view.snapshot(),
          item -> {
            if (item[0] == 'B') {
              starts.add(item[1 + 2 * Integer.BYTES + ByteBuffer.wrap(item).getInt(1)]);
            }
          });
    }
    return starts;
  }
}
