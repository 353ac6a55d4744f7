package dev.loadline.processor.internal.history.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot is of, and its pieces in order. It is text, and every format has the same first
 * and last line.
 *
 * <pre>
 * format 2
 * cluster [the journal's cluster id]
 * journal [the journal's own id]
 * segment [number]
 * place [offset] [record] [entry]
 * commands [the command stream's id]   not in format 1
 * token [token]
 * taken [time]
 * piece [SHA-256] [bytes] [upload]   one line for each. Only a shared one has an upload
 * checksum [SHA-256 of all lines before]
 * </pre>
 */
record SnapshotManifest(
    StreamIdentity journal,
    int segment,
    JournalPosition place,
    @Nullable String commands,
    StreamToken token,
    Instant taken,
    List<SnapshotPiece> pieces) {

  static final String FILE = "manifest";
  static final int FORMAT = 2;

  /** Enough for the pieces of two terabytes. */
  private static final int MOST_BYTES = 256 << 20;

  private static final String CHECKSUM = "checksum ";
  private static final Pattern PIECE = Pattern.compile("[0-9a-f]{64} \\d+( [-0-9a-f]{36})?");

  /** The manifest is whole, but a later Loadline's. */
  static final class NewerFormatException extends Exception {

    private static final long serialVersionUID = 1;

    NewerFormatException(String format) {
      super(
          "has format %s, but this Loadline reads format %s. Run the newer Loadline that wrote it."
              .formatted(format, FORMAT));
    }
  }

  byte[] encode() {
    StringBuilder text = new StringBuilder("format " + FORMAT + "\n");
    text.append("cluster " + journal.clusterId() + "\n");
    text.append("journal " + journal.streamId() + "\n");
    text.append("segment " + segment + "\n");
    text.append("place " + place.offset() + " " + place.record() + " " + place.entry() + "\n");
    text.append(commands == null ? "" : "commands " + commands + "\n");
    text.append("token " + token + "\n");
    text.append("taken " + taken + "\n");
    for (SnapshotPiece piece : pieces) {
      text.append("piece " + piece.checksum() + " " + piece.bytes());
      text.append(piece.upload() == null ? "\n" : " " + piece.upload() + "\n");
    }
    return signed(text.toString()).getBytes(UTF_8);
  }

  /**
   * Reads what {@link #encode} wrote.
   *
   * @throws IllegalArgumentException if it is damaged
   */
  static SnapshotManifest decode(byte[] bytes) throws NewerFormatException {
    List<String> lines = linesOf(bytes);
    try {
      String[] place = first(lines, "place").split(" ", -1);
      return new SnapshotManifest(
          new StreamIdentity(first(lines, "cluster"), first(lines, "journal")),
          Integer.parseInt(first(lines, "segment")),
          new JournalPosition(
              Long.parseLong(place[0]), Long.parseLong(place[1]), Long.parseLong(place[2])),
          all(lines, "commands").stream().findFirst().orElse(null),
          StreamToken.parse(first(lines, "token")),
          Instant.parse(first(lines, "taken")),
          all(lines, "piece").stream().map(SnapshotManifest::piece).toList());
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      throw new IllegalArgumentException("its manifest was not written by Loadline", e);
    }
  }

  /** The manifest in a snapshot's folder, as {@link #decode} reads it. */
  static SnapshotManifest of(Path snapshot) throws IOException, NewerFormatException {
    return decode(bytesOf(snapshot.resolve(FILE)));
  }

  static byte[] bytesOf(Path file) throws IOException {
    return Storage.of(file).readUpTo(file, MOST_BYTES);
  }

  /** The lines of a {@link #signed} text in a format that this reads. */
  static List<String> linesOf(byte[] bytes) throws NewerFormatException {
    String text = new String(bytes, UTF_8);
    String body = text.substring(0, Math.max(0, text.lastIndexOf(CHECKSUM)));
    if (!text.equals(signed(body))) {
      throw new IllegalArgumentException("its manifest does not match its checksum");
    }
    List<String> lines = body.lines().toList();
    String format =
        all(lines, "format").stream()
            .filter(n -> n.matches("\\d{1,18}"))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException("its manifest was not written by Loadline"));
    if (Long.parseLong(format) > FORMAT) {
      throw new NewerFormatException(format);
    }
    return lines;
  }

  static String signed(String body) {
    return body + CHECKSUM + SnapshotPiece.of(body.getBytes(UTF_8)).checksum() + "\n";
  }

  private static SnapshotPiece piece(String line) {
    if (!PIECE.matcher(line).matches()) {
      throw new IllegalArgumentException(line);
    }
    String[] fields = line.split(" ", -1);
    return new SnapshotPiece(
        fields[0],
        Long.parseLong(fields[1]),
        fields.length > 2 ? UUID.fromString(fields[2]) : null);
  }

  static String first(List<String> lines, String name) {
    return all(lines, name).get(0);
  }

  static List<String> all(List<String> lines, String name) {
    return lines.stream()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> line.substring(name.length() + 1))
        .toList();
  }
}
