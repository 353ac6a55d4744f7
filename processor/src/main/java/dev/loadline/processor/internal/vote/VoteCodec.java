package dev.loadline.processor.internal.vote;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.BinaryFields;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The records of the vote log, in {@link BinaryFields}. A vote follows its rows in one transaction,
 * between which other segments' records may lie.
 *
 * <pre>
 * rows:     [format:1] D [segment:4][addressee:4][a journal record]
 * vote:     [format:1][kind:1][segment:4][stream:text][command:8], and then for
 *   Y       [attempt:8][dataset:8][entry:8][count:4, and so many of [name:text][digest:text]]
 *   N       [the outcome as it would be published:bytes]
 *   A       [attempt:8]
 *   R       nothing
 * </pre>
 */
final class VoteCodec {

  private static final byte FORMAT = 2;
  private static final byte ROWS = 'D';
  private static final int ROWS_HEADER_BYTES = 10;

  /** One journal record of the rows that a segment sends. */
  @SuppressWarnings("ArrayRecordComponent")
  record RowsRecord(int sender, int addressee, byte[] bytes) {}

  private VoteCodec() {}

  static byte[] write(RowsRecord rows) {
    return ByteBuffer.allocate(ROWS_HEADER_BYTES + rows.bytes.length)
        .put(FORMAT)
        .put(ROWS)
        .putInt(rows.sender)
        .putInt(rows.addressee)
        .put(rows.bytes)
        .array();
  }

  /** Empty if the record holds no rows. */
  static Optional<RowsRecord> rowsIn(byte[] record) {
    if (record.length < ROWS_HEADER_BYTES || record[0] != FORMAT || record[1] != ROWS) {
      return Optional.empty();
    }
    ByteBuffer header = ByteBuffer.wrap(record);
    byte[] bytes = Arrays.copyOfRange(record, ROWS_HEADER_BYTES, record.length);
    return Optional.of(new RowsRecord(header.getInt(2), header.getInt(6), bytes));
  }

  static byte[] write(Vote vote) {
    return BinaryFields.encode(
        out -> {
          out.writeByte(FORMAT);
          switch (vote.choice()) {
            case Vote.Yes yes -> {
              writeHead(out, 'Y', vote);
              out.writeLong(yes.attempt());
              out.writeLong(yes.dataset());
              out.writeLong(yes.entry());
              out.writeInt(yes.digests().size());
              for (Map.Entry<String, String> digest : yes.digests().entrySet()) {
                BinaryFields.writeText(out, digest.getKey());
                BinaryFields.writeText(out, digest.getValue());
              }
            }
            case Vote.No(Outcome failure) -> {
              writeHead(out, 'N', vote);
              BinaryFields.writeBytes(out, OutcomeJson.write(Outcomes.capped(failure)));
            }
            case Vote.Again(long attempt) -> {
              writeHead(out, 'A', vote);
              out.writeLong(attempt);
            }
            case Vote.Reached() -> writeHead(out, 'R', vote);
          }
        });
  }

  /** Throws a {@link JournalException} for anything but a vote. */
  static Vote read(byte[] record) {
    return BinaryFields.decode(
        record,
        in -> {
          if (in.readByte() != FORMAT) {
            throw new IOException("It is no vote that this Loadline can read.");
          }
          int kind = in.readByte();
          return new Vote(
              in.readInt(), BinaryFields.readText(in), in.readLong(), readChoice(kind, in));
        });
  }

  private static void writeHead(DataOutputStream out, char kind, Vote vote) throws IOException {
    out.writeByte(kind);
    out.writeInt(vote.segment());
    BinaryFields.writeText(out, vote.stream());
    out.writeLong(vote.command());
  }

  private static Vote.Choice readChoice(int kind, DataInputStream in) throws IOException {
    return switch (kind) {
      case 'Y' -> new Vote.Yes(in.readLong(), in.readLong(), in.readLong(), readDigests(in));
      case 'N' -> new Vote.No(OutcomeJson.read(BinaryFields.readBytes(in)));
      case 'A' -> new Vote.Again(in.readLong());
      case 'R' -> new Vote.Reached();
      default -> throw new IOException("It holds the unknown code " + kind + ".");
    };
  }

  private static Map<String, String> readDigests(DataInputStream in) throws IOException {
    Map<String, String> digests = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      digests.put(BinaryFields.readText(in), BinaryFields.readText(in));
    }
    return digests;
  }
}
