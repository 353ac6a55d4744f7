package dev.loadline.it.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** The seeds that {@code -Doracle.seeds=FIRST-LAST} names, and those of them that have failed. */
final class Seeds {

  /** Prints the statements that PostgreSQL refuses, and the stack of each error. */
  static final boolean IS_VERBOSE = Boolean.getBoolean("oracle.verbose");

  private static final int MOST_FAILURES = Integer.getInteger("oracle.failures", 5);

  private final String[] range = System.getProperty("oracle.seeds", "0-299").split("-", -1);
  private final long first = Long.parseLong(range[0]);
  private final long last = Long.parseLong(range[range.length - 1]);
  private final List<String> failed = new ArrayList<>();

  long count() {
    return last - first + 1;
  }

  /** Hands over the seeds that share each quotient by {@code size}, until several have failed. */
  void forEachRunOf(int size, BiConsumer<Long, List<Long>> check) {
    for (long run = first / size; run <= last / size && !hasFailedEnough(); run++) {
      long end = Math.min(last, (run + 1) * size - 1);
      check.accept(run, LongStream.rangeClosed(Math.max(first, run * size), end).boxed().toList());
    }
  }

  boolean hasFailedEnough() {
    return failed.size() >= MOST_FAILURES;
  }

  void fail(long seed, String report) {
    failed.add("%n-Doracle.seeds=%s%n%s".formatted(seed, report));
    System.out.println(failed.getLast());
  }

  void assertNoneFailed() {
    assertThat(failed).as("the seeds that failed").isEmpty();
  }
}
