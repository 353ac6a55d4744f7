package dev.loadline.processor.internal.history.backup;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes the {@link ImportedAnswers}, and gives each to its segments. */
final class ImportEntries {

  private static final String ID = "import";

  private final List<NewSegment> segments;
  private final Router router;
  private final Instant time;
  private final Outcome.Request request;
  private long answers;

  ImportEntries(List<NewSegment> segments, Router router, Instant time, Path source) {
    this.segments = segments;
    this.router = router;
    this.time = time;
    request =
        new Outcome.Request(
            OperationType.RESTORE,
            List.of(),
            Scope.EMPTY,
            false,
            null,
            "Import from " + source,
            null,
            null);
  }

  /** Gives the segment the schema, and takes what an earlier start has derived from no rows. */
  void begin(NewSegment segment, long firstEntry, Schema schema) {
    segment.startAt(firstEntry);
    if (firstEntry > 0) {
      String position = nextPosition();
      segment.add(
          sequence -> answer(sequence, segment, position, Map.of(), dropsOfAll(segment.store())));
    }
    segment.add(sequence -> new JournalEntry.SchemaChange(sequence, schema, new TreeMap<>()));
  }

  /** An id that is used up goes to each segment that a resend of its command would reach. */
  void addHistory(OldHistory.OldCommand command) {
    Outcome old = command.outcome();
    String position = nextPosition();
    boolean ownId = !StreamPosition.isPosition(old.id());
    boolean usedUp = ownId && command.kept().usedUp();
    List<Integer> holders =
        usedUp ? router.route(old.command()).segments().stream().sorted().toList() : List.of(0);
    String id = ownId ? old.id() : position;
    for (int holder : holders) {
      boolean first = holder == holders.getFirst();
      Outcome part =
          new Outcome(
              id,
              old.status(),
              old.duplicate(),
              holder,
              holders.size(),
              StreamToken.START.toString(),
              position,
              old.time(),
              old.command(),
              first ? old.tables() : Map.of(),
              first ? old.diff() : null,
              old.sources(),
              first ? old.steps() : List.of(),
              first ? old.errors() : List.of(),
              first ? old.omitted() : null);
      segments
          .get(holder)
          .add(
              sequence ->
                  new JournalEntry.Answer(
                      sequence,
                      id,
                      usedUp ? JournalEntry.IdUse.USED_UP : JournalEntry.IdUse.NONE,
                      command.kept().fingerprint(),
                      command.kept().time(),
                      OutcomeJson.write(part),
                      List.of()));
    }
  }

  /** Commits these partitions of a table as one operation. */
  void addRows(NewSegment segment, TableLayout table, List<TableMove.Piece> pieces) {
    String position = nextPosition();
    String name = table.table().name();
    long rows = pieces.stream().mapToLong(TableMove.Piece::rows).sum();
    Map<String, Outcome.TableCounts> counts =
        Catalog.isHidden(name) ? Map.of() : Map.of(name, new Outcome.TableCounts(rows, 0));
    try (Scratch scratch = segment.store().scratch()) {
      SortedRun oldRows =
          table.table().publishesChanges() ? new SortedRun.Builder(scratch).build() : null;
      segment.add(
          sequence ->
              answer(
                  sequence,
                  segment,
                  position,
                  counts,
                  pieces.stream()
                      .map(
                          piece ->
                              new Change.Write(piece.partition(), piece.packed().apply(scratch)))
                      .map(write -> new Step.Applied(write, oldRows))
                      .toList()));
      segment.commit();
    }
  }

  private JournalEntry answer(
      long sequence,
      NewSegment segment,
      String position,
      Map<String, Outcome.TableCounts> counts,
      List<Step.Applied> changes) {
    Outcome outcome =
        new Outcome(
            ID,
            Outcome.Status.OK,
            false,
            segment.number(),
            1,
            StreamToken.START.toString(),
            position,
            time,
            request,
            counts,
            null,
            List.of(),
            List.of(),
            List.of(),
            null);
    return new JournalEntry.Answer(
        sequence,
        ID,
        JournalEntry.IdUse.NONE,
        "",
        time,
        OutcomeJson.write(outcome),
        List.of(new Step(Step.Kind.RESTORE, ID, List.of(), changes)));
  }

  private static List<Step.Applied> dropsOfAll(SegmentStore store) {
    try (Snapshot now = store.snapshot()) {
      return store.schema().catalog().layouts().stream()
          .flatMap(table -> now.partitions(table.id()).stream())
          .map(partition -> new Step.Applied(new Change.Drop(partition), null))
          .toList();
    }
  }

  private String nextPosition() {
    return new StreamPosition(ImportedAnswers.PARTITION, ++answers).toString();
  }
}
