package dev.loadline.processor.internal.journal.fold;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Note;
import dev.loadline.store.internal.view.Change;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where in the journal each partition was changed. The fold writes it as notes. A store of format 1
 * has it only from the first commit that this release folded.
 *
 * <pre>
 * X                                               [first entry that is indexed:8]
 * C [commit's last entry:8]                       {@link IndexedCommit}
 * T [table:4][partition cell][commit's last entry:8]  {@link PartitionTouch}
 * V [entry of a schema:8]                         [table:4] for each that is not retired
 * J [entry of a joint command:8]                  nothing
 * </pre>
 */
public record JournalIndex(Notes notes) {
  static final char COMMIT = 'C';
  private static final byte[] START = {'X'};
  private static final char TOUCH = 'T';
  private static final char VERSION = 'V';
  private static final char JOINT = 'J';

  /** The first entry that the index has had; empty if it has had none. */
  public Optional<Long> start() {
    return notes
        .first(START, new byte[] {'X', 0})
        .map(note -> ByteBuffer.wrap(note.value()).getLong());
  }

  /** The commit that has this entry, or else the next one that is known. */
  public Optional<IndexedCommit> commitFrom(long entry) {
    return from(COMMIT, entry).map(IndexedCommit::of);
  }

  /** The first joint command from this entry on. */
  public Optional<Long> jointFrom(long entry) {
    return from(JOINT, entry).map(Notes::entryOf);
  }

  /** The first answer from this entry on, with its number. */
  public Optional<StoredAnswers.Numbered> answerFrom(long entry) {
    return from(StoredAnswers.OUTCOME, entry).map(StoredAnswers.Numbered::of);
  }

  /** The commit with the last schema from one entry up to another. */
  public Optional<IndexedCommit> lastWithSchema(long from, long to) {
    return notes
        .all(Notes.key(VERSION, from), Notes.key(VERSION, to))
        .reduce((older, newer) -> newer)
        .flatMap(note -> commitFrom(Notes.entryOf(note)));
  }

  /** The tables that were not retired just before the entry. Empty if no schema is known then. */
  public Optional<Set<Integer>> tablesBefore(long entry) {
    return notes
        .all(Notes.key(VERSION, 0), Notes.key(VERSION, entry))
        .reduce((older, newer) -> newer)
        .map(note -> ByteBuffer.wrap(note.value()).asIntBuffer())
        .map(ids -> IntStream.range(0, ids.limit()).mapToObj(ids::get).collect(Collectors.toSet()));
  }

  /** In order, by the commits that reach into the entries from one up to another. */
  public List<PartitionTouch> touches(Partition partition, long from, long to) {
    return notes
        .all(touchKey(partition, from), touchKey(partition, Long.MAX_VALUE))
        .map(PartitionTouch::of)
        .takeWhile(touch -> touch.first() < to)
        .filter(touch -> touch.last() >= from)
        .toList();
  }

  /** Whether an entry in that range may have changed the partition. It reads two notes at most. */
  public boolean isTouched(Partition partition, long from, long to) {
    return from < to
        && notes.scan(touchKey(partition, from), touchKey(partition, Long.MAX_VALUE), 2).stream()
            .map(PartitionTouch::of)
            .anyMatch(touch -> touch.last() >= from && touch.first() < to);
  }

  /** In order, the table's partitions that have any touch. */
  public List<Partition> partitions(int table) {
    List<Partition> found = new ArrayList<>();
    byte[] from = ByteBuffer.allocate(5).put((byte) TOUCH).putInt(table).array();
    byte[] end = ByteBuffer.allocate(5).put((byte) TOUCH).putInt(table + 1).array();
    for (Optional<Note> next = notes.first(from, end); next.isPresent(); ) {
      byte[] key = next.get().key();
      found.add(
          new Partition(table, Arrays.copyOfRange(key, from.length, key.length - Long.BYTES)));
      next = notes.first(touchKey(found.getLast(), Long.MAX_VALUE), end);
    }
    return found;
  }

  /** Adds the notes that begin the index of a store that has this schema before the entry. */
  static void startAt(long entry, Schema schema, List<MetadataEntry> notes) {
    notes.add(new MetadataEntry(START, ByteBuffer.allocate(Long.BYTES).putLong(entry).array()));
    if (entry > 0) {
      notes.add(version(entry - 1, schema));
    }
  }

  /** The ids of the tables that are not retired. */
  public static Set<Integer> tablesOf(Schema schema) {
    Catalog catalog = schema.catalog();
    return catalog.layouts().stream()
        .map(TableLayout::id)
        .filter(id -> !catalog.isRetired(id))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Adds the notes for a commit that begins at the place. */
  static void add(Commit commit, JournalPosition place, List<MetadataEntry> notes) {
    if (commit.entries().isEmpty()) {
      return;
    }
    long end = commit.entries().getLast().sequence();
    Map<Partition, PartitionTouch> touches = new HashMap<>();
    for (JournalEntry entry : commit.entries()) {
      long at = entry.sequence();
      switch (entry) {
        case JournalEntry.SchemaChange change -> notes.add(version(at, change.schema()));
        case JournalEntry.Answer answer -> {
          for (Step step : answer.steps()) {
            if (step.kind() == Step.Kind.JOINT) {
              notes.add(new MetadataEntry(Notes.key(JOINT, at), new byte[0]));
            }
            for (Step.Applied applied : step.changes()) {
              long drop = applied.change() instanceof Change.Drop ? at : -1;
              touches.merge(
                  applied.change().partition(),
                  new PartitionTouch(place, end, at, at, drop, loads(step, applied.change())),
                  PartitionTouch::followedBy);
            }
          }
        }
      }
    }
    // An import's history has no steps, so nothing tells when the rows that it describes go.
    int holds = commit.token().equals(StreamToken.START) ? 1 : 0;
    for (Map.Entry<Partition, PartitionTouch> touch : touches.entrySet()) {
      notes.add(new MetadataEntry(touchKey(touch.getKey(), end), touch.getValue().encode()));
      holds += touch.getValue().loads() ? 1 : 0;
    }
    int commands = commit.commands().streamId().hashCode();
    notes.add(new IndexedCommit(place, end, commands, holds, List.copyOf(touches.keySet())).note());
  }

  /** Adds the notes that forget which of these entries were joint commands. */
  void forgetJoints(long from, long to, List<MetadataEntry> changes) {
    notes
        .all(Notes.key(JOINT, from), Notes.key(JOINT, to))
        .forEach(note -> changes.add(new MetadataEntry(note.key(), null)));
  }

  static byte[] touchKey(Partition partition, long commitEnd) {
    return ByteBuffer.allocate(1 + Integer.BYTES + partition.cell().length + Long.BYTES)
        .put((byte) TOUCH)
        .putInt(partition.table())
        .put(partition.cell())
        .putLong(commitEnd)
        .array();
  }

  private Optional<Note> from(char kind, long entry) {
    return notes.first(Notes.key(kind, entry), Notes.key(kind, Long.MAX_VALUE));
  }

  private static boolean loads(Step step, Change change) {
    return (step.kind() == Step.Kind.LOAD || step.kind() == Step.Kind.RESTORE)
        && change instanceof Change.Write write
        && write.entries().rows() > 0;
  }

  private static MetadataEntry version(long entry, Schema schema) {
    return new MetadataEntry(
        Notes.key(VERSION, entry),
        BinaryFields.encode(
            out -> {
              for (int table : tablesOf(schema)) {
                out.writeInt(table);
              }
            }));
  }
}
