package dev.loadline.bench.soak;

/** A row of Trades, less its key. */
record Trade(String book, long amount, String note) {}
