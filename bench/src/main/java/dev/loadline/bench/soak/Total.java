package dev.loadline.bench.soak;

/** A book's trades on one day. */
record Total(long trades, long amount) {

  Total plus(Total other) {
    return new Total(trades + other.trades, amount + other.amount);
  }
}
