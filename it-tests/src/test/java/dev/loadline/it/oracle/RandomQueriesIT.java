package dev.loadline.it.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.oracle.QueryGenerator.Select;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Each seed makes a query, which Loadline must answer as PostgreSQL does. */
class RandomQueriesIT {

  private static final int SEEDS_PER_DATASET = 50;

  private final Seeds seeds = new Seeds();
  private long refused;
  private long withRows;
  private boolean spills;

  @Test
  void loadlineAnswersAsPostgresDoes() throws SQLException {
    try (Connection postgres = Engines.connect()) {
      seeds.forEachRunOf(
          SEEDS_PER_DATASET,
          (number, run) -> {
            try (Engines engines = new Engines(postgres, Engines.dataset().build())) {
              Map<SampleTable, Integer> sizes = fill(engines, number);
              run.forEach(seed -> check(engines, sizes, seed));
            }
          });
    }
    long count = seeds.count();
    System.out.printf(
        "%s queries: PostgreSQL refused %s, and %s had rows.%n", count, refused, withRows);
    seeds.assertNoneFailed();
    if (count >= 100) {
      assertThat(refused).isLessThan(count / 10);
      assertThat(withRows).isGreaterThan(count / 2);
    }
  }

  private void check(Engines engines, Map<SampleTable, Integer> sizes, long seed) {
    Function<Choices, Select> maker = choices -> new QueryGenerator(sizes).statement(choices);
    spills = seed % 3 == 0;
    Select query = maker.apply(Choices.of(seed));
    Optional<ResultTable> expected = engines.askPostgres(new TwoDialects(query.sql()).postgres());
    if (expected.isEmpty()) {
      refused++;
      return;
    }
    withRows += expected.get().rows().isEmpty() ? 0 : 1;
    if (!seeds.hasFailedEnough() && fault(engines, query, expected.get()).isPresent()) {
      Select small =
          Choices.shrink(
              seed, maker, each -> each.sql().length(), each -> fault(engines, each).isPresent());
      seeds.fail(
          seed,
          new TwoDialects(small.sql()).loadline()
              + "\n"
              + fault(engines, small).orElse("It passes at times."));
    }
  }

  private Optional<String> fault(Engines engines, Select query) {
    return engines
        .askPostgres(new TwoDialects(query.sql()).postgres())
        .flatMap(expected -> fault(engines, query, expected));
  }

  private Optional<String> fault(Engines engines, Select query, ResultTable expected) {
    try {
      String sql = new TwoDialects(query.sql()).loadline();
      return (spills ? engines.askLoadlineToSpill(sql) : engines.askLoadline(sql))
          .differenceFrom(expected, query.isOrdered())
          .map(difference -> (spills ? "With little memory: " : "") + difference);
    } catch (RuntimeException | AssertionError e) {
      if (Seeds.IS_VERBOSE) {
        e.printStackTrace(System.out);
      }
      return Optional.of(e.toString());
    }
  }

  /**
   * Most datasets have a few rows. In some, a day is packed by column, and in every twentieth it
   * takes several blocks. Corrections and deletions lie over the blocks.
   */
  private static Map<SampleTable, Integer> fill(Engines engines, long number) {
    SplittableRandom random = new SplittableRandom(number);
    int most = number % 20 == 3 ? 12_000 : number % 4 == 1 ? 120 : 5;
    Map<SampleTable, Integer> sizes = new HashMap<>();
    for (SampleTable table : SampleTable.ALL) {
      boolean isEmpty = !table.equals(SampleTable.A) && random.nextInt(15) == 0;
      List<LocalDate> days =
          SampleTable.DAYS.subList(0, isEmpty ? 0 : table.isPartitioned() ? 3 : 1);
      for (LocalDate day : days) {
        int count =
            !table.equals(SampleTable.A) ? 5 : day.equals(days.get(1)) ? most : Math.min(most, 80);
        Map<String, Object> scope = table.isPartitioned() ? Map.of("d", day) : Map.of();
        engines.load(table, scope, table.rows(random, day, count, 2 * count));
        if (random.nextBoolean() || count > 1000) {
          engines.load(table, scope, table.rows(random, day, 1 + count / 20, 2 * count));
          if (table.equals(SampleTable.A)) {
            engines.unload(table, Map.of("d", day, "k", random.nextInt(6), "x", 1));
          }
        }
      }
      sizes.put(table, (int) engines.loader().query(table.name()).count());
    }
    engines.execute("ANALYZE a, b, c, e");
    return sizes;
  }
}
