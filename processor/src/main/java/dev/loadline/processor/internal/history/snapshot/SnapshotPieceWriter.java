package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.RequestQueue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Cuts a store's items into pieces, and adds them to a draft. An item's own bytes decide whether a
 * piece ends after it, so a change moves no cut far from it, and the other pieces are those of an
 * earlier snapshot. They are shared, once their bytes have been compared.
 */
final class SnapshotPieceWriter implements Consumer<byte[]>, AutoCloseable {

  private static final int LEAST_BYTES = 64 << 10;
  private static final int USUAL_BYTES = 1 << 20;
  private static final int MOST_BYTES = 8 << 20;

  private final SnapshotLayout.Draft draft;
  private final RequestQueue<SnapshotLayout.Placed> requests;
  private final List<String> order = new ArrayList<>();
  private final Map<String, SnapshotPiece> pieces = new HashMap<>();
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();
  private long writtenBytes;

  SnapshotPieceWriter(Path folder, SnapshotLayout.Draft draft) {
    this.draft = draft;
    requests = new RequestQueue<>(folder, this::note);
  }

  @Override
  public void accept(byte[] item) {
    open.writeBytes(item);
    if (open.size() >= MOST_BYTES || (open.size() >= LEAST_BYTES && endsAPiece(item))) {
      cut();
    }
  }

  List<SnapshotPiece> finish() throws IOException {
    if (open.size() > 0) {
      cut();
    }
    requests.finish();
    return order.stream().map(checksum -> Objects.requireNonNull(pieces.get(checksum))).toList();
  }

  /** The bytes that no earlier snapshot could share. */
  long writtenBytes() {
    return writtenBytes;
  }

  @Override
  public void close() {
    requests.close();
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
    order.add(piece.checksum());
    try {
      if (pieces.putIfAbsent(piece.checksum(), piece) == null) {
        requests.add(() -> draft.add(piece, content));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void note(SnapshotLayout.Placed placed) {
    pieces.put(placed.piece().checksum(), placed.piece());
    writtenBytes += placed.writtenBytes();
  }
}
