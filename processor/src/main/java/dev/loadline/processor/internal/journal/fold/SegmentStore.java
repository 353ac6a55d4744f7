package dev.loadline.processor.internal.journal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaJson;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.ExportedPartitions;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StagedWrite;
import dev.loadline.store.internal.rocks.Store;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Overlay;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store that changes only by folding in the journal's commits, each in one write batch. Besides
 * its {@link StoredAnswers} and its {@link JournalIndex} it keeps three notes: {@code f}, how far
 * it has {@link FoldPosition}; {@code s}, its schema as JSON; and {@code j}, how many joint
 * commands it has, in 8 bytes.
 */
public final class SegmentStore implements AutoCloseable {

  private static final byte[] FOLDED = {'f'};
  private static final byte[] SCHEMA = {'s'};
  private static final byte[] JOINT_COMMITS = {'j'};

  /** How many more answers a commit may forget than it adds. */
  private static final int FORGET_AHEAD = 1000;

  private final Store store;
  private final Duration idRetention;
  private @Nullable FoldPosition folded;
  private Schema schema;
  private boolean isIndexed;
  private volatile long journalStart;

  /** Takes over the store, and closes it when it is closed. */
  public SegmentStore(Store store, Duration idRetention) {
    this.store = store;
    this.idRetention = idRetention;
    try (Snapshot now = store.snapshot()) {
      folded = foldedIn(now).orElse(null);
      schema = schemaIn(now);
      isIndexed = new JournalIndex(now::notes).start().isPresent();
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** How far the store had folded when the snapshot was taken. */
  public static Optional<FoldPosition> foldedIn(Snapshot snapshot) {
    return snapshot.note(FOLDED).map(note -> BinaryFields.decode(note, FoldPosition::read));
  }

  public static Optional<FoldPosition> foldedIn(ExportedPartitions export) {
    return export.note(FOLDED).map(note -> BinaryFields.decode(note, FoldPosition::read));
  }

  /** The same for a store that may be on another node. */
  public static Optional<FoldPosition> foldedIn(Notes notes) {
    return notes
        .first(FOLDED, Arrays.copyOf(FOLDED, 2))
        .map(note -> BinaryFields.decode(note.value(), FoldPosition::read));
  }

  public static Schema schemaIn(Snapshot snapshot) {
    return schemaOf(snapshot.note(SCHEMA));
  }

  public static Schema schemaIn(ExportedPartitions export) {
    return schemaOf(export.note(SCHEMA));
  }

  private static Schema schemaOf(Optional<byte[]> note) {
    return note.map(json -> SchemaJson.read(new String(json, UTF_8))).orElse(Schema.NONE);
  }

  /** If the store has forgotten answers, the time from which it has them all. */
  public static Optional<Instant> trimmedBefore(Notes notes) {
    // The first entry is a schema.
    return foldedIn(notes)
        .map(FoldPosition::oldestKept)
        .filter(entry -> entry > 1)
        .flatMap(new JournalIndex(notes)::answerFrom)
        .map(answer -> answer.kept().time());
  }

  public static long jointCommitsIn(Snapshot snapshot) {
    return snapshot.note(JOINT_COMMITS).map(note -> ByteBuffer.wrap(note).getLong()).orElse(0L);
  }

  public long jointCommits() {
    try (Snapshot now = store.snapshot()) {
      return jointCommitsIn(now);
    }
  }

  /** Empty until the first commit. */
  public Optional<FoldPosition> folded() {
    return Optional.ofNullable(folded);
  }

  public JournalPosition place() {
    return folded == null ? JournalPosition.START : folded.place();
  }

  public Schema schema() {
    return schema;
  }

  public Snapshot snapshot() {
    return store.snapshot();
  }

  /** See {@link Store#requireSound}. */
  public void requireSound() {
    store.requireSound();
  }

  public Scratch scratch() {
    return store.scratch();
  }

  /** Folds in what the journal has and the store lacks, and says how many commits that was. */
  public long catchUp(JournalClaim journal) {
    requireFoldedFrom(journal.identity());
    long commits = 0;
    try (JournalClaim.Reader records = journal.read(place().offset())) {
      for (CommitReader reader = new CommitReader(records, place()); reader.hasNext(); commits++) {
        foldNext(reader, journal.identity());
      }
    }
    return commits;
  }

  /** Throws if the store holds another journal's commits. */
  public void requireFoldedFrom(StreamIdentity journal) {
    if (folded != null && !folded.journal().equals(journal)) {
      throw new JournalException(
          "The store was folded from the journal %s, but the journal is now %s, so it is another cluster's or was recreated. Connect to the original Kafka, or move the store's folder away to start from this journal."
              .formatted(folded.journal(), journal));
    }
  }

  /** Folds in one commit. The reader must stand at this store's {@link #place}. */
  public void foldNext(CommitReader reader, StreamIdentity journal) {
    try (Scratch scratch = store.scratch()) {
      Commit commit = reader.next(scratch);
      try (StagedWrite rows = stage(commit)) {
        fold(commit, rows, journal, reader.place());
      }
    }
  }

  /** Does the slow part of folding a commit in. It shows nothing, so it may precede the journal. */
  public StagedWrite stage(Commit commit) {
    List<Change> changes = new ArrayList<>(commit.changes());
    Schema newest = schema;
    for (JournalEntry entry : commit.entries()) {
      if (entry instanceof JournalEntry.SchemaChange change) {
        newest = change.schema();
        changes.addAll(dropsOfRetiredTables(newest));
      }
    }
    return stage(newest.catalog(), changes);
  }

  /** The same for a commit that retires no table, whose changes an overlay holds already. */
  public StagedWrite stage(Overlay changes) {
    return store.stage(changes);
  }

  /** For a temporary store, whose rows may part from the journal's. */
  public StagedWrite stage(Catalog catalog, List<Change> changes) {
    return store.stage(catalog, changes);
  }

  private List<Change.Drop> dropsOfRetiredTables(Schema next) {
    try (Snapshot now = store.snapshot()) {
      return next.catalog().retired().stream()
          .flatMap(table -> now.partitions(table.id()).stream())
          .map(Change.Drop::new)
          .toList();
    }
  }

  /** Shows a commit that the journal has made durable, and which ends there at {@code end}. */
  public void fold(Commit commit, StagedWrite rows, StreamIdentity journal, JournalPosition end) {
    // Forgetting comes first, so that an id which this commit uses again stays.
    List<MetadataEntry> notes = new ArrayList<>();
    long oldestKept = forgetOldAnswers(commit, notes);
    if (!isIndexed) {
      JournalIndex.startAt(place().entry(), schema, notes);
    }
    JournalIndex.add(commit, place(), notes);
    Schema newSchema = schema;
    for (JournalEntry entry : commit.entries()) {
      switch (entry) {
        case JournalEntry.Answer answer -> StoredAnswers.remember(answer, notes);
        case JournalEntry.SchemaChange change -> {
          newSchema = change.schema();
          notes.add(new MetadataEntry(SCHEMA, SchemaJson.write(newSchema).getBytes(UTF_8)));
        }
      }
    }
    long joint = commit.jointCommands();
    if (joint > 0) {
      long count = jointCommits() + joint;
      notes.add(new MetadataEntry(JOINT_COMMITS, BinaryFields.encode(out -> out.writeLong(count))));
    }
    FoldPosition after =
        new FoldPosition(journal, end, commit.commands(), commit.token(), oldestKept);
    notes.add(new MetadataEntry(FOLDED, BinaryFields.encode(after::write)));
    rows.commit(notes);
    folded = after;
    isIndexed = true;
    schema = newSchema;
  }

  /** For a temporary store: keeps the index and the answers of a commit, and none of its rows. */
  public void index(Commit commit, JournalPosition before) {
    List<MetadataEntry> notes = new ArrayList<>();
    JournalIndex.add(commit, before, notes);
    for (JournalEntry entry : commit.entries()) {
      if (entry instanceof JournalEntry.Answer answer) {
        StoredAnswers.remember(answer, notes);
      }
    }
    try (StagedWrite nothing = stage(Catalog.EMPTY, List.of())) {
      nothing.commit(notes);
    }
  }

  /** Lets later folds forget answers from before this offset. Any thread may call it. */
  public void journalStartsAt(long offset) {
    journalStart = offset;
  }

  /** The id's answer, unless the id has expired by this time. Any thread may ask. */
  public Optional<StoredAnswers.Kept> remembered(Snapshot snapshot, String id, Instant now) {
    return new StoredAnswers(snapshot)
        .find(id, () -> foldedIn(snapshot).map(FoldPosition::oldestKept).orElse(0L), cutOff(now));
  }

  private long oldestKept() {
    return folded == null ? 0 : folded.oldestKept();
  }

  /**
   * Ids from before this time have expired, whether or not their answers are still in the store.
   */
  public Instant cutOff(Instant now) {
    boolean sinceEver = idRetention.compareTo(Duration.between(Instant.EPOCH, now)) > 0;
    return sinceEver ? Instant.EPOCH : now.minus(idRetention);
  }

  private long forgetOldAnswers(Commit commit, List<MetadataEntry> notes) {
    if (journalStart == 0) {
      return oldestKept();
    }
    try (Snapshot now = store.snapshot()) {
      return new OutcomeSweep(now, commit.entries().size() + FORGET_AHEAD, notes)
          .run(oldestKept(), journalStart, cutOff(commit.time()));
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
