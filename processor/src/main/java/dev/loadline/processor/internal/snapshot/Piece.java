package dev.loadline.processor.internal.snapshot;

import dev.loadline.processor.internal.definition.Sha256;

/** One file of a snapshot: some whole items of the store's export, named by their SHA-256. */
record Piece(String checksum, long bytes) {

  static Piece of(byte[] content) {
    return new Piece(Sha256.hex(content), content.length);
  }
}
