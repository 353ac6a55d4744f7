package dev.loadline.processor.internal.history.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.cluster.version.ImportMark;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaJson;
import dev.loadline.processor.internal.operation.CommittedState;
import dev.loadline.processor.internal.operation.SegmentActivity;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Fills an empty dataset, on which no loader runs in this data folder. It checks and sorts all that
 * it can before it writes anything.
 */
public final class DatasetImport implements AutoCloseable {

  /** An operation takes a table's partitions until it has so many rows. */
  private static final long ROWS_IN_A_COMMIT = 2_000_000;

  private final Definition dataset;
  private final LoaderPorts ports;
  private final CommittedState state;
  private final Backup backup;
  private final Consumer<SegmentActivity.Progress> progress;
  private final Router router;
  private final SegmentStores stores;
  private final OldSegments old;
  private final List<NewSegment> segments = new ArrayList<>();

  public DatasetImport(
      Definition dataset,
      LoaderPorts ports,
      CommittedState state,
      Path dataDir,
      Backup backup,
      Consumer<SegmentActivity.Progress> progress) {
    this.dataset = dataset;
    this.ports = ports;
    this.state = state;
    this.backup = backup;
    this.progress = progress;
    router = new Router(dataset);
    old = new OldSegments(dataset);
    StoreLimits limits = StoreLimits.forHeap(Runtime.getRuntime().maxMemory());
    stores = new SegmentStores(dataset, ports.journal(), dataDir, limits, ports.tasks());
  }

  /**
   * Returns each table's rows, once they have been read back and compared.
   *
   * @throws DatasetException if the dataset is not empty, or does not fit
   */
  public Map<String, Long> run() {
    Optional<ImportMark> begun = ImportMark.unfinishedIn(ports.journal().schemas());
    if (begun.isEmpty()) {
      requireUnused();
    }
    long read = 0;
    for (Backup.Part part : backup.segments()) {
      report(SegmentActivity.Phase.READING, part.store().folder().toString(), read, backup.bytes());
      old.add(part, stores);
      read += part.store().bytes();
    }
    ImportFit.require(old, dataset);
    while (segments.size() < dataset.segments()) {
      segments.add(new NewSegment(segments.size(), ports, stores));
    }
    Schema schema = old.triggersIn(segments.getFirst().store().schema().evolveTo(dataset));
    try (Scratch scratch = old.scratch()) {
      Map<TableLayout, List<TableMove.Piece>> tables = new LinkedHashMap<>();
      for (String name : dataset.tables().keySet()) {
        report(SegmentActivity.Phase.SORTING, name, 0, 0);
        TableLayout table = schema.catalog().layout(name);
        tables.put(
            table, TableMove.of(old.sharesOf(name), table, scratch, WorkerPool.of(ports.tasks())));
      }
      ImportMark mark = begin(begun);
      write(mark, schema, tables, scratch);
      Map<String, Long> rows = verify(tables);
      new ImportMark(mark.work(), mark.entries(), true).appendTo(ports.journal().schemas());
      return rows;
    }
  }

  @Override
  public void close() {
    try (stores;
        old) {
      segments.forEach(NewSegment::close);
    }
  }

  /** It fences nobody, so a dataset that is in use is not disturbed. */
  private void requireUnused() {
    try (RetainedHistory past = stores.past(0);
        TemporaryStore blank = past.openBlank();
        Scratch scratch = blank.store().scratch()) {
      for (int segment = 0; segment < dataset.segments(); segment++) {
        require(ports.journal().oldest(segment) == 0);
        try (JournalTail records = ports.journal().follow(segment, 0)) {
          for (CommitReader commits = new CommitReader(records, JournalPosition.START);
              commits.hasNext(); ) {
            require(commits.next(scratch).token().equals(StreamToken.START));
          }
        }
      }
    }
    require(!ImportMark.anyIn(ports.journal().schemas()));
  }

  private void require(boolean empty) {
    if (!empty) {
      throw new DatasetException(
          "Dataset %s is not empty: it has run commands, or an import. Nothing was imported. Import under another name and dataDir."
              .formatted(dataset.name()));
    }
  }

  private ImportMark begin(Optional<ImportMark> begun) {
    String tables = SchemaJson.write(Schema.NONE.evolveTo(dataset)) + dataset.watches().keySet();
    String work = Sha256.hex((backup.fingerprint() + tables).getBytes(UTF_8));
    if (begun.isPresent()) {
      if (!begun.get().work().equals(work)) {
        throw new DatasetException(
            "Dataset %s holds a part of an import from another backup, or under other tables or triggers. Finish that one, or import under another name and dataDir."
                .formatted(dataset.name()));
      }
      return begun.get();
    }
    for (NewSegment segment : segments) {
      require(
          segment.store().folded().stream().allMatch(at -> at.token().equals(StreamToken.START)));
    }
    ImportMark mark =
        new ImportMark(
            work, segments.stream().map(each -> each.store().place().entry()).toList(), false);
    mark.appendTo(ports.journal().schemas());
    return mark;
  }

  private void write(
      ImportMark mark,
      Schema schema,
      Map<TableLayout, List<TableMove.Piece>> tables,
      Scratch scratch) {
    ImportEntries entries =
        new ImportEntries(
            segments, router, ports.clock().wall().truncatedTo(ChronoUnit.MICROS), backup.folder());
    segments.forEach(each -> entries.begin(each, mark.entries().get(each.number()), schema));
    OldHistory.forEach(old.snapshots(), entries::addHistory);
    long total =
        tables.values().stream().flatMap(List::stream).mapToLong(TableMove.Piece::rows).sum();
    long done = 0;
    for (var table : tables.entrySet()) {
      for (var share : bySegment(table.getKey(), table.getValue()).entrySet()) {
        for (List<TableMove.Piece> run : inRuns(share.getValue())) {
          report(SegmentActivity.Phase.COMMITTING, table.getKey().table().name(), done, total);
          entries.addRows(segments.get(share.getKey()), table.getKey(), run);
          done += run.stream().mapToLong(TableMove.Piece::rows).sum();
        }
      }
    }
    for (Table hidden : dataset.stateTables(List.of())) {
      TableLayout table = schema.catalog().layout(hidden.name());
      StateMove.of(old.sharesOf(hidden.name()), table, List::of, state.placement(dataset), scratch)
          .forEach((segment, rows) -> entries.addRows(segments.get(segment), table, List.of(rows)));
    }
    TableLayout seals = schema.catalog().layout(Seal.TABLE.name());
    StateMove.of(
            old.sharesOf(Seal.TABLE.name()),
            seals,
            row -> Seal.of(row).imported().under(dataset).stream().map(Seal::row).toList(),
            row -> Seal.of(row).segments(dataset),
            scratch)
        .forEach((segment, rows) -> entries.addRows(segments.get(segment), seals, List.of(rows)));
  }

  private SortedMap<Integer, List<TableMove.Piece>> bySegment(
      TableLayout table, List<TableMove.Piece> pieces) {
    SortedMap<Integer, List<TableMove.Piece>> shares = new TreeMap<>();
    for (TableMove.Piece piece : pieces) {
      (table.partitionId() < 0
              ? IntStream.range(0, dataset.segments())
              : IntStream.of(router.segmentOf(table.valueOf(piece.partition()))))
          .forEach(
              segment -> shares.computeIfAbsent(segment, first -> new ArrayList<>()).add(piece));
    }
    return shares;
  }

  private static List<List<TableMove.Piece>> inRuns(List<TableMove.Piece> pieces) {
    List<List<TableMove.Piece>> runs = new ArrayList<>();
    long rows = ROWS_IN_A_COMMIT;
    for (TableMove.Piece piece : pieces) {
      if (rows >= ROWS_IN_A_COMMIT) {
        runs.add(new ArrayList<>());
        rows = 0;
      }
      runs.getLast().add(piece);
      rows += piece.rows();
    }
    return runs;
  }

  private Map<String, Long> verify(Map<TableLayout, List<TableMove.Piece>> tables) {
    Map<String, Long> rows = new LinkedHashMap<>();
    Map<String, Long> missing = new HashMap<>();

    tables.forEach(
        (table, pieces) -> {
          String name = table.table().name();
          rows.put(name, pieces.stream().mapToLong(TableMove.Piece::rows).sum());
          long copies = table.partitionId() < 0 ? dataset.segments() : 1;
          missing.put(name, copies * TableMove.digestOf(old.sharesOf(name), table));
        });
    for (NewSegment segment : segments) {
      report(
          SegmentActivity.Phase.COMPARING,
          "segment " + segment.number(),
          segment.number(),
          segments.size());
      segment.readBack();
      try (Snapshot written = segment.store().snapshot()) {
        for (TableLayout table : tables.keySet()) {
          long found = TableMove.digestOf(List.of(new OldSegments.Share(table, written)), table);
          missing.merge(table.table().name(), -found, Long::sum);
        }
      }
    }
    missing.values().removeIf(difference -> difference == 0);
    if (!missing.isEmpty()) {
      throw new JournalException(
          "The rows of %s that were read back differ from those in %s. The dataset stays closed. Import again under another name and dataDir."
              .formatted(Names.list(List.copyOf(missing.keySet())), backup.folder()));
    }
    return rows;
  }

  private void report(SegmentActivity.Phase phase, String subject, long done, long total) {
    progress.accept(
        new SegmentActivity.Progress("import", phase, subject, 0, Math.min(done, total), total));
  }
}
