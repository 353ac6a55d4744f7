package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.fold.Notes;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Note;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/** Which notes does the segment's store have in a range of keys? */
@SuppressWarnings("ArrayRecordComponent")
public record NotesQuery(byte[] from, byte[] to, int limit) implements SegmentQuery<List<Note>> {
  static final String KIND = "notes";
  private static final int MOST = 1024;

  public static Notes of(SegmentCopy copy) {
    return (from, to, limit) -> copy.ask(new NotesQuery(from, to, limit));
  }

  static NotesQuery read(DataInputStream in) throws IOException {
    return new NotesQuery(BinaryFields.readBytes(in), BinaryFields.readBytes(in), in.readInt());
  }

  @Override
  public List<Note> answer(Snapshot snapshot, Catalog catalog) {
    return snapshot.notes(from, to, Math.clamp(limit, 1, MOST));
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, KIND);
    BinaryFields.writeBytes(out, from);
    BinaryFields.writeBytes(out, to);
    out.writeInt(limit);
  }

  @Override
  public void writeAnswer(DataOutputStream out, List<Note> answer) throws IOException {
    ListCodec.write(
        out,
        answer,
        note -> {
          BinaryFields.writeBytes(out, note.key());
          BinaryFields.writeBytes(out, note.value());
        });
  }

  @Override
  public List<Note> readAnswer(DataInputStream in) throws IOException {
    return ListCodec.read(
        in, item -> new Note(BinaryFields.readBytes(item), BinaryFields.readBytes(item)));
  }
}
