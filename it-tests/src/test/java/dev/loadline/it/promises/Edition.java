package dev.loadline.it.promises;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A file of trades, which a command can load into any day. */
record Edition(String name, List<Trade> trades) {

  /** Editions share some ids and no amounts. */
  static Edition of(String name, int size) {
    Random random = new Random(name.hashCode());
    return new Edition(
        name,
        IntStream.range(0, size)
            .mapToObj(row -> new Trade(2 * row + random.nextInt(2), random.nextInt(1_000_000_000)))
            .toList());
  }

  String csv() {
    return trades.stream().map(Trade::csv).collect(joining("\n", "Id,Amount,Note\n", "\n"));
  }
}
