package dev.loadline.processor.internal.snapshot;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** One file of a snapshot: some whole items of the store's export, named by their SHA-256. */
record Piece(String checksum, long bytes) {

  static Piece of(byte[] content) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(content);
      return new Piece(HexFormat.of().formatHex(digest), content.length);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256.", e);
    }
  }
}
