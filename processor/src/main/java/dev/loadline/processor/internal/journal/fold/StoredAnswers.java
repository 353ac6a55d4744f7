package dev.loadline.processor.internal.journal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Note;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The answers that a store keeps, as notes made of {@link BinaryFields}.
 *
 * <pre>
 * o [entry's number:8]   [id:text][used up:1][fingerprint:text][time][outcome:bytes]
 * i [id, UTF-8]          [number of the entry that answers it:8]
 * </pre>
 */
public record StoredAnswers(Snapshot store) {

  static final char OUTCOME = 'o';

  /** Bounds the work for an old id, when many answers are waiting to be forgotten. */
  private static final int LOOK_BACK = 1000;

  /** An answer that is kept. {@code usedUp} says that its id cannot be run again. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Kept(String id, boolean usedUp, String fingerprint, Instant time, byte[] outcome) {

    public static Kept of(JournalEntry.Answer answer) {
      boolean usedUp = answer.idUse() == JournalEntry.IdUse.USED_UP;
      return new Kept(answer.id(), usedUp, answer.fingerprint(), answer.time(), answer.outcome());
    }

    public static Kept read(DataInputStream in) throws IOException {
      return new Kept(
          BinaryFields.readText(in),
          in.readBoolean(),
          BinaryFields.readText(in),
          BinaryFields.readTime(in),
          BinaryFields.readBytes(in));
    }

    public void write(DataOutputStream out) throws IOException {
      BinaryFields.writeText(out, id);
      out.writeBoolean(usedUp);
      BinaryFields.writeText(out, fingerprint);
      BinaryFields.writeTime(out, time);
      BinaryFields.writeBytes(out, outcome);
    }
  }

  /** A kept answer, and the number of its entry. */
  public record Numbered(long entry, Kept kept) {
    static Numbered of(Note note) {
      return new Numbered(Notes.entryOf(note), BinaryFields.decode(note.value(), Kept::read));
    }
  }

  /** The newest answer that is kept before the entry. */
  public Optional<Numbered> before(long entry) {
    return entry <= 0
        ? Optional.empty()
        : at(entry - 1)
            .map(kept -> new Numbered(entry - 1, kept))
            .or(() -> store.lastNote(outcomeKey(0), outcomeKey(entry)).map(Numbered::of));
  }

  /** All that are kept, oldest first. */
  public Iterator<Kept> all() {
    JournalIndex index = new JournalIndex(store::notes);
    return Stream.iterate(
            index.answerFrom(0),
            Optional::isPresent,
            last -> index.answerFrom(last.orElseThrow().entry() + 1))
        .map(answer -> answer.orElseThrow().kept())
        .iterator();
  }

  /** The id's answer: the one that used it up, or else the newest. */
  public Optional<Kept> find(String id) {
    return entryOf(id).flatMap(this::at);
  }

  /**
   * As {@link #find(String)}, less the ids that have expired. They do so in their order, so one
   * that got its time from a clock that was set back lasts as long as those before it.
   */
  Optional<Kept> find(String id, LongSupplier oldestKept, Instant cutOff) {
    return entryOf(id)
        .filter(entry -> lasts(entry, oldestKept.getAsLong(), cutOff))
        .flatMap(this::at);
  }

  private boolean lasts(long entry, long oldestKept, Instant cutOff) {
    return entry >= oldestKept
        && LongStream.concat(
                LongStream.iterate(entry, each -> each > oldestKept, each -> each - 1)
                    .limit(LOOK_BACK),
                LongStream.of(oldestKept))
            .anyMatch(each -> at(each).filter(kept -> !kept.time.isBefore(cutOff)).isPresent());
  }

  static void remember(JournalEntry.Answer answer, List<MetadataEntry> notes) {
    notes.add(
        new MetadataEntry(
            outcomeKey(answer.sequence()), BinaryFields.encode(Kept.of(answer)::write)));
    if (answer.idUse() != JournalEntry.IdUse.NONE) {
      notes.add(
          new MetadataEntry(
              idKey(answer.id()), BinaryFields.encode(out -> out.writeLong(answer.sequence()))));
    }
  }

  /** Whether all answers from the first entry to the last are from before the time. */
  boolean areBefore(long first, long last, Instant time) {
    return LongStream.rangeClosed(first, last)
        .allMatch(entry -> at(entry).filter(kept -> !kept.time.isBefore(time)).isEmpty());
  }

  /** Adds the notes that forget the answers from the first entry to the last. */
  void forget(long first, long last, List<MetadataEntry> notes) {
    for (long entry = first; entry <= last; entry++) {
      Optional<Kept> kept = at(entry);
      if (kept.isPresent()) {
        notes.add(new MetadataEntry(outcomeKey(entry), null));
        if (entryOf(kept.get().id).equals(Optional.of(entry))) {
          notes.add(new MetadataEntry(idKey(kept.get().id), null));
        }
      }
    }
  }

  private Optional<Long> entryOf(String id) {
    return store.note(idKey(id)).map(value -> ByteBuffer.wrap(value).getLong());
  }

  /** The answer in this entry of the journal, if it is one and is still kept. */
  public Optional<Kept> at(long entry) {
    return store.note(outcomeKey(entry)).map(value -> BinaryFields.decode(value, Kept::read));
  }

  private static byte[] outcomeKey(long entry) {
    return Notes.key(OUTCOME, entry);
  }

  private static byte[] idKey(String id) {
    return ("i" + id).getBytes(UTF_8);
  }
}
