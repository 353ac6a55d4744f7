package dev.loadline.processor.internal.history.backup;

import static dev.loadline.processor.fixture.BookDesks.book;
import static dev.loadline.processor.fixture.BookDesks.booksTable;
import static dev.loadline.processor.fixture.BookDesks.desks;
import static dev.loadline.processor.fixture.BookDesks.loadBooks;
import static dev.loadline.processor.fixture.BookDesks.rowsIn;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.trade;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.fixture.UnreliableJournal;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.OffsetState;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.internal.history.maintenance.Snapshotter;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.history.snapshot.BackupWriter;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.processor.internal.watch.WatchState;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code node} is backed up, and {@code heir} imports. */
class BackupTest extends OnSteppedNode {

  private static final List<String> TABLES =
      List.of("Trades", "Days", "Totals", "Books", "Desks", "DeskTotals");

  @TempDir Path scratch;

  private final ExecutorService tasks = Executors.newCachedThreadPool();
  private final ScheduledExecutorService alarms = Executors.newSingleThreadScheduledExecutor();
  private SteppedNode heir;

  @BeforeEach
  void createHeir() {
    heir = new SteppedNode(scratch.resolve("heir"));
    heir.journal.real = new MemoryJournal("another journal");
    heir.commands = new MemoryCommands("other commands");
  }

  @AfterEach
  void closeHeir() {
    heir.close();
    tasks.shutdown();
    alarms.shutdown();
  }

  @ParameterizedTest
  @CsvSource({"1, 4", "4, 1", "4, 2"})
  void rowsIdsAndHistoryComeAlongIntoAnotherNumberOfSegments(int from, int to) {
    fill(desks(from));
    List<Outcome> history = historyOf(node);

    assertThat(importInto(desks(to), backUp()))
        .containsEntry("Trades", 3L)
        .containsEntry("Books", 1L);
    heir.start(desks(to));

    assertEqualRows();
    assertThat(rowsIn("Books", heir.loader, to - 1)).containsExactly(book("EQ", "A"));
    assertThat(historyOf(heir))
        .filteredOn(outcome -> !outcome.id().equals("import"))
        .extracting(Outcome::time, Outcome::status, Outcome::tables, Outcome::command)
        .isEqualTo(
            history.stream()
                .map(o -> tuple(o.time(), o.status(), o.tables(), o.command()))
                .toList());
    assertThat(heir.run(tuesday()).duplicate()).isTrue();
    assertThat(heir.run(loadBooks(book("EQ", "A")).id("books")).duplicate()).isTrue();
    assertThat(heir.run(loadBooks(book("EQ", "B"))).errors()).isEmpty();
  }

  @Test
  void sealsComeAlongIntoTheSegmentsOfTheirDates() {
    fill(desks(1));
    node.run(Command.seal().scope("Day", TUE).actor("ana"));

    importInto(desks(4), backUp());
    heir.start(desks(4));

    assertThat(heir.run(Command.unload("trades").scope("Day", TUE)).errors().getFirst().message())
        .startsWith("Day=2026-01-06 was sealed at 2026-01-01T00:04:00Z by ana");
    assertThat(heir.run(Command.unload("trades").scope("Day", MON)).errors()).isEmpty();
  }

  @Test
  void segmentsThatMoveOnWhileTheyAreCopiedAllEndAtOnePlace() {
    fill(desks(4));
    AtomicInteger reads = new AtomicInteger();
    Map<String, List<Row>> atTheCut = new HashMap<>();

    Backup backup =
        backUp(
            () -> {
              node.run(loadBooks(book("EQ", "desk " + reads.incrementAndGet())));
              node.run(load(trade(MON, "at " + reads)).scope("Day", MON));
              node.retry();
              TABLES.forEach(table -> atTheCut.put(table, node.rows(table)));
            },
            () -> node.run(load(trade(MON, "too late")).scope("Day", MON)));
    importInto(desks(4), backup);
    heir.start(desks(4));

    assertThat(backup.segments().getFirst().tail()).isNotNull();
    TABLES.forEach(table -> assertThat(heir.rows(table)).as(table).isEqualTo(atTheCut.get(table)));
  }

  @Test
  void aStoreOfManyPagesWithDeltasComesWhole() {
    node.start(desks(1));
    Random random = new Random(1);
    for (int part = 0; part < 4; part++) {
      node.run(
          loadBooks(
              Stream.generate(() -> book(Long.toString(random.nextLong()), "A" + random.nextInt(9)))
                  .limit(part == 0 ? 200_000 : 10_000)
                  .toArray(Row[]::new)));
    }
    Backup backup = backUp();

    importInto(desks(2), backup);
    heir.start(desks(2));

    assertThat(backup.segments().getFirst().store().pieces()).hasSizeGreaterThan(1);
    assertThat(heir.rows("Books")).hasSize(230_000).isEqualTo(node.rows("Books"));
  }

  @Test
  void anImportThatIsCutShortAtAnyCommitClosesTheDatasetAndGoesOn() {
    fill(desks(2));
    Backup backup = backUp();
    int cuts = 0;
    for (boolean done = false; !done; cuts++) {
      heir.journal.nextCommits.clear();
      heir.journal.nextCommits.add(Supplier::get);
      heir.journal.nextCommits.add(UnreliableJournal::unknownButCommitted);
      try {
        importInto(desks(2), backup);
        done = true;
      } catch (JournalException cut) {
        assertThatThrownBy(() -> heir.open(desks(2)))
            .hasMessage(
                "An import into dataset risk has not finished, so it holds only a part of its rows. Wait for it, or if it was cut short, run the same loadline import again.");
      }
    }
    heir.journal.nextCommits.clear();
    heir.start(desks(2));

    assertThat(cuts).isGreaterThan(3);
    assertEqualRows();
    assertThat(historyOf(heir)).extracting(Outcome::position).doesNotHaveDuplicates();
  }

  @Test
  void anotherKeyAndPartitionColumnAreTakenWhereTheRowsAllowThem() {
    node.start(trades("Day", "Day", "Id"));
    node.run(load(trade(MON, "a", "EQ", 1), trade(TUE, "a", "FX", 2), trade(TUE, "b", null, 3)));
    Backup withANull = backUp();
    node.run(load(trade(TUE, "b", "EQ", 3)));
    Backup backup = backUp();

    assertThatThrownBy(() -> importInto(trades("Book", "Book", "Id"), withANull))
        .hasMessageStartingWith("Trades.Book cannot be null, but is in the row ");
    assertThatThrownBy(() -> importInto(trades("Id", "Id"), backup))
        .hasMessage(
            "Two rows of Trades have the key Id=\"a\". Nothing was imported. Declare a key that tells them apart.");
    importInto(trades("Book", "Book", "Id").segments(4), backup);
    heir.start(trades("Book", "Book", "Id").segments(4));

    assertThat(heir.rows("Trades"))
        .containsExactly(
            trade(MON, "a", "EQ", 1), trade(TUE, "b", "EQ", 3), trade(TUE, "a", "FX", 2));
  }

  @Test
  void whatWouldBeLostIsRefused() {
    fill(desks(1, booksTable().column("Region", ColumnType.STRING)));
    Backup backup = backUp();

    assertThatThrownBy(() -> importInto(desks(1), backup))
        .hasMessage(
            "Dataset risk does not fit what it is to import: column Books.Region is not declared. Nothing was imported. Correct the dataset file, or say what is meant under renamed or dropped.");
  }

  @Test
  void aDatasetThatHasOnlyBeenStartedIsEmptyAndOneThatHasRunACommandIsNot() {
    fill(desks(1));
    Backup backup = backUp();
    heir.start(desks(2));
    heir.kill();

    importInto(desks(2), backup);
    heir.start(desks(2));
    assertEqualRows();
    heir.kill();

    assertThatThrownBy(() -> importInto(desks(2), backup))
        .hasMessage(
            "Dataset risk is not empty: it has run commands, or an import. Nothing was imported. Import under another name and dataDir.");
  }

  @Test
  void undoReachesBackToTheImportAndNoFurther() {
    fill(desks(1));
    importInto(desks(1), backUp());
    heir.time = node.time.plusSeconds(60);
    heir.start(desks(1));
    heir.run(Command.unload("trades").all(true));

    for (String point : List.of("tuesday", "2026-01-01T00:00:00Z")) {
      assertThat(heir.run(Command.restoreTo(point).all(true)).errors().getFirst().message())
          .endsWith(
              "lies before the import of this dataset, which brought its history but no earlier rows. Nothing was changed. The oldest point is start, which has the rows as they were imported.");
    }
    heir.run(Command.restoreTo("start").all(true));
    assertThat(heir.run(Command.replayFrom("start")).errors()).isEmpty();
    assertEqualRows();
  }

  @Test
  void snapshotsWhoseKafkaIsLostAreImported() {
    DatasetBuilder dataset = desks(2).snapshots(Snapshots.in(scratch.resolve("snapshots")));
    fill(dataset);
    for (int segment = 0; segment < 2; segment++) {
      new Snapshotter(
              Definition.of(dataset.build()).snapshots(),
              node.loader,
              portsOf(node),
              any -> 0,
              segment)
          .take();
    }

    importInto(dataset, Backup.in(scratch.resolve("snapshots")));
    heir.start(dataset);

    assertEqualRows();
  }

  @Test
  void aBackupThatIsDamagedOrCutShortIsRefused() throws IOException {
    fill(desks(1));
    Path folder = backUp().folder();
    Path piece = DurableFiles.list(folder.resolve("segment-0")).getFirst();
    Files.write(piece, new byte[(int) Files.size(piece)]);

    assertThatThrownBy(() -> importInto(desks(1), Backup.in(folder)))
        .hasMessageEndingWith(piece.getFileName() + " does not match its checksum.");
    Files.delete(folder.resolve("backup"));
    assertThatThrownBy(() -> Backup.in(folder))
        .hasMessageEndingWith(
            "was cut short, since its file \"backup\" is missing. Take it again.");
  }

  private static DatasetBuilder trades(String partitionBy, String... key) {
    return Dataset.named("risk")
        .addTable(
            Table.named("Trades")
                .column("Day", ColumnType.DATE)
                .column("Id", ColumnType.STRING)
                .column("Book", ColumnType.STRING)
                .column("Pv", ColumnType.DOUBLE)
                .key(key)
                .partitionBy(partitionBy)
                .build())
        .addTopic(inline("trades", "Trades"));
  }

  private static Command.Builder tuesday() {
    return load(trade(TUE, "a")).scope("Day", TUE).id("tuesday");
  }

  private void fill(DatasetBuilder dataset) {
    node.start(dataset);
    for (Command.Builder command :
        List.of(
            loadBooks(book("EQ", "A")).id("books"),
            tuesday(),
            loadBooks(book("EQ", "closed")).id("fails"),
            load(trade(MON, "a"), trade(WED, "a")))) {
      node.run(command);
      node.retry();
    }
  }

  private Backup backUp() {
    return backUp(() -> {}, () -> {});
  }

  /** The second action runs once all stores have been copied. */
  private Backup backUp(Runnable beforeEachSegment, Runnable afterTheLast) {
    node.retry();
    Path folder = scratch.resolve(UUID.randomUUID().toString());
    String last = "segment-" + (node.loader.workers().size() - 1) + "/manifest";
    new DatasetCopy(
            node.definition(),
            node.loader.stores(),
            () -> {
              beforeEachSegment.run();
              return node.loader.read(Duration.ZERO);
            },
            segment -> node.retry())
        .writeTo(
            new BackupWriter(
                (path, bytes) -> {
                  assertThat(Backup.hasFile(path)).isTrue();
                  write(folder.resolve(path), bytes);
                  if (path.equals(last)) {
                    afterTheLast.run();
                  }
                },
                node.time));
    return Backup.in(folder);
  }

  private static void write(Path file, byte[] bytes) {
    try {
      Files.createDirectories(file.getParent());
      Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, Long> importInto(DatasetBuilder dataset, Backup backup) {
    heir.time = node.time;
    try (DatasetImport work =
        new DatasetImport(
            Definition.of(dataset.build()),
            portsOf(heir),
            new OffsetState(new WatchState()),
            scratch.resolve("heir"),
            backup,
            step -> {})) {
      return work.run();
    }
  }

  private LoaderPorts portsOf(SteppedNode one) {
    return new LoaderPorts(one.commands, one.journal, one.clock, tasks, alarms);
  }

  private static List<Outcome> historyOf(SteppedNode one) {
    try (Reading reading = one.loader.read(Duration.ZERO)) {
      return reading
          .history(new HistoryPage.Selection(null, 1000, Instant.MIN, any -> true))
          .outcomes();
    }
  }

  private void assertEqualRows() {
    TABLES.forEach(
        table -> assertThat(heir.rows(table)).as(table).isNotEmpty().isEqualTo(node.rows(table)));
  }
}
