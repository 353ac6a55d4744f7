package dev.loadline.processor.internal.journal.fold;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.rocks.MetadataEntry;
import dev.loadline.store.internal.rocks.Note;
import java.util.ArrayList;
import java.util.List;

/**
 * A commit that has entries, as the {@link JournalIndex} knows it.
 *
 * @param place the one just before it
 * @param end its last entry
 * @param commands a hash of the stream that its tokens point into
 * @param holds how many partitions may still have rows that it loaded
 * @param partitions those that it changed
 */
public record IndexedCommit(
    JournalPosition place, long end, int commands, int holds, List<Partition> partitions) {

  /** Whether its tokens point into this command stream. */
  public boolean isOf(StreamIdentity stream) {
    return commands == stream.streamId().hashCode();
  }

  IndexedCommit released() {
    return new IndexedCommit(place, end, commands, holds - 1, partitions);
  }

  MetadataEntry note() {
    return new MetadataEntry(
        Notes.key(JournalIndex.COMMIT, end),
        BinaryFields.encode(
            out -> {
              place.write(out);
              out.writeInt(commands);
              out.writeInt(holds);
              for (Partition partition : partitions) {
                out.writeInt(partition.table());
                BinaryFields.writeBytes(out, partition.cell());
              }
            }));
  }

  static IndexedCommit of(Note note) {
    return BinaryFields.decode(
        note.value(),
        in -> {
          JournalPosition place = JournalPosition.read(in);
          int commands = in.readInt();
          int holds = in.readInt();
          List<Partition> partitions = new ArrayList<>();
          while (in.available() > 0) {
            partitions.add(new Partition(in.readInt(), BinaryFields.readBytes(in)));
          }
          return new IndexedCommit(place, Notes.entryOf(note), commands, holds, partitions);
        });
  }
}
