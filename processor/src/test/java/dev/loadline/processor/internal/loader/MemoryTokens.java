package dev.loadline.processor.internal.loader;

import dev.loadline.processor.internal.port.TokenStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Tokens that are fenced as Kafka's are. */
final class MemoryTokens implements TokenStore {
  final Map<String, byte[]> tokens = new HashMap<>();
  private final Map<String, Integer> epochs = new HashMap<>();

  @Override
  public Lease claim(String projection, int segment) {
    String key = projection + "." + segment;
    int epoch = epochs.merge(key, 1, Integer::sum);
    Optional<byte[]> stored = Optional.ofNullable(tokens.get(key));
    return new Lease() {
      @Override
      public Optional<byte[]> stored() {
        return stored;
      }

      @Override
      public void store(byte[] token) {
        if (epochs.get(key) != epoch) {
          throw new IllegalStateException("The lease was fenced.");
        }
        tokens.put(key, token);
      }

      @Override
      public void close() {}
    };
  }
}
