package dev.loadline.processor.internal.fold;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.Fields;
import dev.loadline.processor.internal.journal.Place;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * How far a store has folded its journal. It is written in the batch that holds the rows.
 *
 * @param commands the stream that the token points into
 * @param oldestKept no entry before this one still has its outcome in the store
 */
public record Folded(
    StreamIdentity journal,
    Place place,
    StreamIdentity commands,
    StreamToken token,
    long oldestKept) {

  void write(DataOutputStream out) throws IOException {
    Fields.writeIdentity(out, journal);
    out.writeLong(place.offset());
    out.writeLong(place.record());
    out.writeLong(place.entry());
    Fields.writeIdentity(out, commands);
    Fields.writeText(out, token.toString());
    out.writeLong(oldestKept);
  }

  static Folded read(DataInputStream in) throws IOException {
    return new Folded(
        Fields.readIdentity(in),
        new Place(in.readLong(), in.readLong(), in.readLong()),
        Fields.readIdentity(in),
        StreamToken.parse(Fields.readText(in)),
        in.readLong());
  }
}
