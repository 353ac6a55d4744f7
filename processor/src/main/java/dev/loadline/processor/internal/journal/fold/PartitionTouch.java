package dev.loadline.processor.internal.journal.fold;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.store.internal.rocks.Note;

/**
 * What one commit did to one partition.
 *
 * @param commit the place just before it
 * @param commitEnd its last entry
 * @param first the first of its entries that changed the partition
 * @param last the last that did
 * @param lastDrop the last that removed all of the partition's rows, or -1
 * @param loads whether a topic or a restore wrote rows there
 */
public record PartitionTouch(
    JournalPosition commit, long commitEnd, long first, long last, long lastDrop, boolean loads) {

  PartitionTouch followedBy(PartitionTouch later) {
    return new PartitionTouch(
        commit,
        commitEnd,
        first,
        later.last,
        Math.max(lastDrop, later.lastDrop),
        loads || later.loads);
  }

  byte[] encode() {
    return BinaryFields.encode(
        out -> {
          commit.write(out);
          out.writeLong(first);
          out.writeLong(last);
          out.writeLong(lastDrop);
          out.writeBoolean(loads);
        });
  }

  static PartitionTouch of(Note note) {
    return BinaryFields.decode(
        note.value(),
        in ->
            new PartitionTouch(
                JournalPosition.read(in),
                Notes.entryOf(note),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readBoolean()));
  }
}
