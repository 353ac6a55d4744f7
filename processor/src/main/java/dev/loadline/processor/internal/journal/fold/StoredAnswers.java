package dev.loadline.processor.internal.journal.fold;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/**
 * The answers that a store keeps, as notes made of {@link BinaryFields}.
 *
 * <pre>
 * o [entry's number:8]   [id:text][used up:1][fingerprint:text][time][outcome:bytes]
 * i [id, UTF-8]          [number of the entry that answers it:8]
 * </pre>
 */
public record StoredAnswers(Snapshot store) {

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

  /** The id's answer: the one that used it up, or else the newest. */
  public Optional<Kept> find(String id) {
    return entryOf(id).flatMap(this::at);
  }

  /**
   * As {@link #find(String)}, less what {@link #forget} would take. Answers go in their order, so
   * one that got its time from a clock that was set back lasts as long as those before it.
   */
  Optional<Kept> find(String id, LongSupplier oldestKept, Instant cutOff) {
    return entryOf(id)
        .filter(entry -> lasts(entry, oldestKept.getAsLong(), cutOff))
        .flatMap(this::at);
  }

  private boolean lasts(long entry, long oldestKept, Instant cutOff) {
    return LongStream.concat(
            LongStream.iterate(entry, each -> each > oldestKept, each -> each - 1).limit(LOOK_BACK),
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

  /**
   * Adds the notes that forget answers from before the cut-off, among these entries.
   *
   * @return the first entry that stays
   */
  long forget(long from, long to, Instant cutOff, List<MetadataEntry> notes) {
    for (long entry = from; entry < to; entry++) {
      Optional<Kept> kept = at(entry);
      if (kept.isPresent()) {
        if (!kept.get().time.isBefore(cutOff)) {
          return entry;
        }
        notes.add(new MetadataEntry(outcomeKey(entry), null));
        if (entryOf(kept.get().id).equals(Optional.of(entry))) {
          notes.add(new MetadataEntry(idKey(kept.get().id), null));
        }
      }
    }
    return to;
  }

  private Optional<Long> entryOf(String id) {
    return store.note(idKey(id)).map(value -> ByteBuffer.wrap(value).getLong());
  }

  /** The answer in this entry of the journal, if it is one and is still kept. */
  public Optional<Kept> at(long entry) {
    return store.note(outcomeKey(entry)).map(value -> BinaryFields.decode(value, Kept::read));
  }

  private static byte[] outcomeKey(long entry) {
    return ByteBuffer.allocate(1 + Long.BYTES).put((byte) 'o').putLong(entry).array();
  }

  private static byte[] idKey(String id) {
    return ("i" + id).getBytes(UTF_8);
  }
}
