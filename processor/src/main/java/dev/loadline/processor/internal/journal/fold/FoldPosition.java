package dev.loadline.processor.internal.journal.fold;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * How far a store has folded its journal. It is written in the batch that holds the rows.
 *
 * @param commands the stream that the token points into
 * @param oldestKept each answer from this entry on is in the store, and an earlier one only while
 *     its rows may be
 */
public record FoldPosition(
    StreamIdentity journal,
    JournalPosition place,
    StreamIdentity commands,
    StreamToken token,
    long oldestKept) {

  public void write(DataOutputStream out) throws IOException {
    BinaryFields.writeIdentity(out, journal);
    place.write(out);
    BinaryFields.writeIdentity(out, commands);
    BinaryFields.writeText(out, token.toString());
    out.writeLong(oldestKept);
  }

  public static FoldPosition read(DataInputStream in) throws IOException {
    return new FoldPosition(
        BinaryFields.readIdentity(in),
        JournalPosition.read(in),
        BinaryFields.readIdentity(in),
        StreamToken.parse(BinaryFields.readText(in)),
        in.readLong());
  }
}
