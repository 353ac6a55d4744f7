package dev.loadline.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Loads a new day of trades each round. Contenders take turns, and swap places every round. */
record LoadJob(Path dataFolder, int rows, int warmUps, int rounds) {

  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 5);

  /** The times after the warm-ups. Throws unless all contenders end up with the same rows. */
  Map<Contender, Timings> run(List<Contender> contenders) throws Exception {
    Map<Contender, Timings> timings = new LinkedHashMap<>();
    contenders.forEach(contender -> timings.put(contender, new Timings()));
    LocalDate day = FIRST_DAY;
    for (int round = 0; round < warmUps + rounds; round++) {
      day = FIRST_DAY.plusDays(round);
      Path file = TradeFile.write(dataFolder, day, rows);
      for (Contender contender : round % 2 == 0 ? contenders : contenders.reversed()) {
        long nanos = timeLoad(contender, day, file);
        if (round >= warmUps) {
          timings.computeIfAbsent(contender, key -> new Timings()).addNanos(nanos);
        }
      }
      Files.delete(file);
    }
    requireAgreement(contenders, day);
    return timings;
  }

  private long timeLoad(Contender contender, LocalDate day, Path file) throws Exception {
    contender.prepare();
    long start = System.nanoTime();
    long readable = contender.load(day, file);
    long nanos = System.nanoTime() - start;
    if (readable != rows) {
      throw new IllegalStateException(
          contender.name() + " has " + readable + " of " + rows + " rows.");
    }
    return nanos;
  }

  private void requireAgreement(List<Contender> contenders, LocalDate day) throws Exception {
    Holdings first = contenders.getFirst().holdings(day);
    for (Contender other : contenders.subList(1, contenders.size())) {
      Holdings theirs = other.holdings(day);
      if (!theirs.equals(first) || first.trades().rows() != rows) {
        throw new IllegalStateException(
            "%s holds %s, but %s holds %s."
                .formatted(contenders.getFirst().name(), first, other.name(), theirs));
      }
    }
  }
}
