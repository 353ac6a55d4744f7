package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.DurableFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Cuts a store's items into pieces, and puts them in a draft's folder. An item's own bytes decide
 * whether a piece ends after it, so a change moves no cut far from it, and the other pieces are
 * those of an earlier snapshot. They are linked, once their bytes have been compared.
 */
final class SnapshotPieceWriter implements Consumer<byte[]> {

  private static final int LEAST_BYTES = 64 << 10;
  private static final int USUAL_BYTES = 1 << 20;
  private static final int MOST_BYTES = 8 << 20;

  private final Path draft;
  private final List<Path> earlier;
  private final List<SnapshotPiece> pieces = new ArrayList<>();
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();
  private long writtenBytes;

  SnapshotPieceWriter(Path draft, List<Path> earlier) {
    this.draft = draft;
    this.earlier = earlier;
  }

  @Override
  public void accept(byte[] item) {
    open.writeBytes(item);
    if (open.size() >= MOST_BYTES || (open.size() >= LEAST_BYTES && endsAPiece(item))) {
      cut();
    }
  }

  List<SnapshotPiece> finish() {
    if (open.size() > 0) {
      cut();
    }
    return List.copyOf(pieces);
  }

  /** The bytes that no earlier snapshot could share. */
  long writtenBytes() {
    return writtenBytes;
  }

  private static boolean endsAPiece(byte[] item) {
    CRC32C crc = new CRC32C();
    crc.update(item);
    return crc.getValue() % USUAL_BYTES < item.length;
  }

  private void cut() {
    byte[] content = open.toByteArray();
    open.reset();
    SnapshotPiece piece = SnapshotPiece.of(content);
    pieces.add(piece);
    Path file = draft.resolve(piece.checksum());
    if (Files.exists(file) || earlier.stream().anyMatch(from -> link(from, file, content))) {
      return;
    }
    try {
      DurableFiles.create(file, content);
      writtenBytes += content.length;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean link(Path snapshot, Path file, byte[] content) {
    Path twin = snapshot.resolve(file.getFileName());
    try {
      if (Files.size(twin) != content.length || !Arrays.equals(Files.readAllBytes(twin), content)) {
        return false;
      }
      Files.createLink(file, twin);
      return true;
    } catch (IOException | UnsupportedOperationException absentOrNoLinksHere) {
      return false;
    }
  }
}
