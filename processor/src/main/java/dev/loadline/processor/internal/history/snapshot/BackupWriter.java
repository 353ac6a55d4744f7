package dev.loadline.processor.internal.history.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.port.JournalClaim;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes a backup's files. Each folder is laid out as a snapshot is.
 *
 * <pre>
 * segment-N/        the segment's store, at some token
 * segment-N.tail/   one commit, a record in each piece, that brings it to the backup's token
 * backup            comes last. Text, in the lines of a manifest:
 *
 * format 2
 * dataset [name]
 * token [token]
 * folder [name] [SHA-256 of its manifest]      one line for each
 * checksum [SHA-256 of all lines before]
 * </pre>
 */
public final class BackupWriter {

  static final String INDEX = "backup";
  static final String TAIL = ".tail";

  private final BiConsumer<String, byte[]> files;
  private final Instant time;
  private final StringBuilder folders = new StringBuilder();

  /** {@code files} takes each one's path in the backup, and its bytes. */
  public BackupWriter(BiConsumer<String, byte[]> files, Instant time) {
    this.files = files;
    this.time = time;
  }

  /** {@code source} gives the store's items in pieces, and then says how far it had folded. */
  public FoldPosition addStore(int segment, Function<Consumer<byte[]>, FoldPosition> source) {
    return addFolder(segment, "", source);
  }

  public void addTail(int segment, FoldPosition from, JournalClaim.Records commit) {
    addFolder(
        segment,
        TAIL,
        pieces -> {
          commit.sendTo(pieces);
          return from;
        });
  }

  public void finish(String dataset, StreamToken token) {
    String head =
        "format %s\ndataset %s\ntoken %s\n".formatted(SnapshotManifest.FORMAT, dataset, token);
    files.accept(INDEX, SnapshotManifest.signed(head + folders).getBytes(UTF_8));
  }

  private FoldPosition addFolder(
      int segment, String ending, Function<Consumer<byte[]>, FoldPosition> source) {
    String folder = "segment-" + segment + ending;
    List<SnapshotPiece> pieces = new ArrayList<>();
    Set<SnapshotPiece> written = new HashSet<>();
    FoldPosition folded =
        source.apply(
            content -> {
              pieces.add(SnapshotPiece.of(content));
              if (written.add(pieces.getLast())) {
                files.accept(folder + "/" + pieces.getLast().checksum(), content);
              }
            });
    byte[] manifest =
        new SnapshotManifest(
                folded.journal(),
                segment,
                folded.place(),
                folded.commands().streamId(),
                folded.token(),
                time,
                pieces)
            .encode();
    files.accept(folder + "/" + SnapshotManifest.FILE, manifest);
    folders.append("folder " + folder + " " + Sha256.hex(manifest) + "\n");
    return folded;
  }
}
