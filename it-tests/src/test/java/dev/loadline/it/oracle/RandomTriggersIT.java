package dev.loadline.it.oracle;

import dev.loadline.it.oracle.TriggerGenerator.Derived;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.Described;
import dev.loadline.sql.Sql;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.Column;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Every tenth seed makes a trigger. Five triggers share a history of random operations, after each
 * of which their tables must hold what PostgreSQL answers to their statements.
 */
class RandomTriggersIT {

  private static final int SEEDS_PER_TRIGGER = 10;
  private static final int SEEDS_PER_HISTORY = 50;
  private static final int OPERATIONS = 16;

  private final Seeds seeds = new Seeds();
  private final Map<String, Integer> strategies = new TreeMap<>();

  @Test
  void derivedTablesHoldWhatPostgresAnswers() throws SQLException {
    try (Connection postgres = Engines.connect()) {
      seeds.forEachRunOf(
          SEEDS_PER_HISTORY,
          (history, run) -> {
            List<Long> share = run.stream().filter(seed -> seed % SEEDS_PER_TRIGGER == 0).toList();
            List<Derived> triggers = share.stream().map(seed -> make(Choices.of(seed))).toList();
            Optional<String> together = fault(postgres, history, triggers);
            if (together.isEmpty()) {
              triggers.forEach(
                  each -> strategies.merge(strategy(each).split(":", -1)[0], 1, Integer::sum));
            } else if (share.stream()
                .filter(seed -> failsAlone(postgres, history, seed))
                .toList()
                .isEmpty()) {
              seeds.fail(share.getFirst(), "Only together with the next few: " + together.get());
            }
          });
    }
    System.out.println("Triggers by strategy: " + strategies);
    seeds.assertNoneFailed();
  }

  private boolean failsAlone(Connection postgres, long history, long seed) {
    if (fault(postgres, history, List.of(make(Choices.of(seed)))).isEmpty()) {
      return false;
    }
    Derived small =
        Choices.shrink(
            seed,
            RandomTriggersIT::make,
            each -> each.sql().length(),
            each -> fault(postgres, history, List.of(each)).isPresent());
    seeds.fail(
        seed,
        new TwoDialects(small.sql()).loadline()
            + "\n"
            + fault(postgres, history, List.of(small)).orElse("It passes at times."));
    return true;
  }

  private static Derived make(Choices choices) {
    return new TriggerGenerator().trigger(choices);
  }

  private static Optional<String> fault(Connection postgres, long history, List<Derived> triggers) {
    SplittableRandom random = new SplittableRandom(history);
    int size = history % 40 == 7 ? 12_000 : history % 4 == 1 ? 150 : 16;
    boolean isBackfilled = random.nextInt(4) == 0;
    List<String> done = new ArrayList<>();
    try (Engines engines =
        new Engines(postgres, dataset(isBackfilled ? List.of() : triggers).build())) {
      for (SampleTable table : SampleTable.ALL) {
        for (LocalDate day : SampleTable.DAYS.subList(0, table.isPartitioned() ? 3 : 1)) {
          int rows =
              !table.equals(SampleTable.A)
                  ? 6
                  : day.equals(SampleTable.DAYS.get(1)) ? size : Math.min(size, 150);
          engines.load(table, scope(table, day), table.rows(random, day, rows, size * 3 / 2));
        }
      }
      if (isBackfilled) {
        engines.loader().restart(dataset(triggers).build());
      }
      done.add(isBackfilled ? "the backfill" : "the first loads");
      for (int step = 0; step <= (size > 1000 ? OPERATIONS / 2 : OPERATIONS); step++) {
        if (step > 0) {
          done.add(operate(engines, random, size));
        }
        for (int i = 0; i < triggers.size(); i++) {
          Derived trigger = triggers.get(i);
          ResultTable derived = ResultTable.of(engines.loader().query("out" + i).list());
          Optional<ResultTable> expected =
              engines.askPostgres(new TwoDialects(trigger.sql()).postgres());
          // PostgreSQL fails on a constant such as 10 / 0, even where no row reaches it.
          if (expected.isEmpty() && !trigger.sql().contains("FILTER")) {
            return Optional.of("PostgreSQL refuses it.");
          }
          Optional<String> difference =
              expected.flatMap(rows -> derived.differenceFrom(rows, false));
          if (difference.isPresent()) {
            return Optional.of(
                "By %s, after %s: %s".formatted(strategy(trigger), done, difference.get()));
          }
        }
      }
      return Optional.empty();
    } catch (RuntimeException | AssertionError e) {
      if (Seeds.IS_VERBOSE) {
        e.printStackTrace(System.out);
      }
      return Optional.of("After " + done + ": " + e);
    }
  }

  /** Does one operation, and says which. */
  private static String operate(Engines engines, SplittableRandom random, int size) {
    SampleTable table =
        random.nextInt(5) < 3 ? SampleTable.A : SampleTable.ALL.get(random.nextInt(4));
    LocalDate day = SampleTable.DAYS.get(random.nextInt(SampleTable.DAYS.size()));
    if (size > 1000 && random.nextBoolean()) {
      day = SampleTable.DAYS.get(1);
    }
    Map<String, Object> scope = scope(table, day);
    boolean isLarge = table.equals(SampleTable.A);
    List<Row> few = table.rows(random, day, 1 + random.nextInt(3), size * 3 / 2);
    int many = isLarge ? 1 + random.nextInt(size) : 4;
    String what = " " + table.name();
    return switch (random.nextInt(14)) {
      case 0 -> {
        engines.unload(table, scope);
        yield "unload" + what + scope;
      }
      case 1, 2 -> {
        engines.replace(table, scope, table.rows(random, day, many, size * 3 / 2));
        yield "replace" + what + scope;
      }
      case 3 -> {
        engines.load(table, scope, table.rows(random, day, many, size * 3 / 2));
        yield "load" + what + scope;
      }
      case 4, 5, 6 -> {
        boolean byId = isLarge && random.nextBoolean();
        scope.put(byId ? "id" : "k", random.nextInt(byId ? size : 6));
        engines.unload(table, scope);
        yield "unload" + what + scope;
      }
      case 7 -> {
        if (random.nextBoolean()) {
          engines.loader().restart();
          yield "restart";
        }
        boolean isDry = random.nextBoolean();
        engines.run(
            isDry ? Command.load(table.name()).dryRun(true) : Command.rebuild(table.name()),
            table,
            isDry ? scope : Map.of(),
            few);
        yield (isDry ? "dry run" : "rebuild") + what;
      }
      default -> {
        engines.load(table, scope, few);
        yield "correct" + what + scope;
      }
    };
  }

  private static Map<String, Object> scope(SampleTable table, LocalDate day) {
    return new HashMap<>(table.isPartitioned() ? Map.of("d", day) : Map.of());
  }

  private static String strategy(Derived trigger) {
    Definition definition = Definition.of(dataset(List.of(trigger)).build());
    return ((Described) definition.triggers().get("out0").logic()).strategy(definition);
  }

  static DatasetBuilder dataset(List<Derived> triggers) {
    DatasetBuilder dataset = Engines.dataset();
    for (int i = 0; i < triggers.size(); i++) {
      Derived trigger = triggers.get(i);
      String sql = new TwoDialects(trigger.sql()).loadline();
      Table.Builder into = Table.named("out" + i);
      for (Column column : SqlQuery.prepare(sql, Engines.TABLES).columns()) {
        into.column(column.name(), column.type());
      }
      into.key(
          IntStream.rangeClosed(1, trigger.keys()).mapToObj(k -> "k" + k).toArray(String[]::new));
      dataset.addTable((trigger.isPartitioned() ? into.partitionBy("k1") : into).build());
      dataset.addTrigger("out" + i, Sql.trigger(sql, "out" + i));
    }
    return dataset;
  }
}
