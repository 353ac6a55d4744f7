package dev.loadline.processor.internal.port;

import java.util.Optional;

/** Where projections keep their tokens, one for each segment. Thread-safe. */
public interface TokenStore {

  /** Fences every earlier holder of this token, and settles any write that it left open. */
  Lease claim(String projection, int segment);

  /** The right to replace one token. One thread uses it. */
  interface Lease extends AutoCloseable {
    /** What was stored when the lease began. */
    Optional<byte[]> stored();

    /** Returns once the token is durable. Throws if the lease was fenced, or may have been. */
    void store(byte[] token);

    @Override
    void close();
  }
}
