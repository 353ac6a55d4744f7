package dev.loadline.it.promises;

import java.util.Base64;
import java.util.Random;

/** A row of the table Trades, less its day. */
record Trade(int id, long amount) {

  /** Long, and too random to compress, so that a few thousand rows make megabytes. */
  String note() {
    byte[] noise = new byte[192];
    new Random(amount).nextBytes(noise);
    return Base64.getEncoder().encodeToString(noise);
  }

  String csv() {
    return id + "," + amount + "," + note();
  }

  String json() {
    return "{\"Id\": %d, \"Amount\": %d, \"Note\": \"%s\"}".formatted(id, amount, note());
  }
}
