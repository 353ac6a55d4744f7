package dev.loadline.processor.internal.loader;

import static dev.loadline.processor.rules.Trading.MON;
import static dev.loadline.processor.rules.Trading.TUE;
import static dev.loadline.processor.rules.Trading.WED;
import static dev.loadline.processor.rules.Trading.day;
import static dev.loadline.processor.rules.Trading.total;
import static dev.loadline.processor.rules.Trading.trade;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What random commands must come to, worked out on a sorted map. */
final class TradingModel {

  /** What an outcome says of its command. */
  enum Verdict {
    RAN,
    FAILED,
    REPEATED;

    static Verdict of(Outcome outcome) {
      return outcome.failed() ? FAILED : outcome.duplicate() ? REPEATED : RAN;
    }
  }

  /** A command, and the verdict that it must get. */
  record Move(Command.Builder command, Verdict verdict) {}

  private static final List<LocalDate> DAYS = List.of(MON, TUE, WED);

  private final Random random;
  private final Map<String, Row> trades = new TreeMap<>();
  private final List<Command.Builder> committed = new ArrayList<>();

  TradingModel(Random random) {
    this.random = random;
  }

  /** Makes up a command, and applies it here. */
  Move next() {
    LocalDate date = DAYS.get(random.nextInt(DAYS.size()));
    List<Row> rows =
        Stream.of("a", "b", "c", "d")
            .filter(id -> random.nextBoolean())
            .map(id -> trade(date, id, book(), random.nextInt(9)))
            .toList();
    Command.Builder replace =
        Command.replace("trades").scope("Day", date).rows(rows).allowEmpty(true);
    return switch (random.nextInt(10)) {
      case 0 -> commit(replace, row -> row.getDate("Day").equals(date), rows);
      case 1 ->
          commit(
              Command.unload("trades")
                  .scope(Scope.EMPTY.with("Day", new Scope.Range(null, null, date, null))),
              row -> row.getDate("Day").isBefore(date),
              List.of());
      case 2 -> {
        String book = book();
        yield commit(
            Command.unload("trades").scope("Book", book),
            row -> row.getString("Book").equals(book),
            List.of());
      }
      case 3 -> new Move(replace.dryRun(true), Verdict.RAN);
      case 4 -> new Move(replace.rows(trade(date, "twice"), trade(date, "twice")), Verdict.FAILED);
      case 5 ->
          committed.isEmpty()
              ? next()
              : new Move(committed.get(random.nextInt(committed.size())), Verdict.REPEATED);
      default -> commit(Command.load("trades").scope("Day", date).rows(rows), row -> false, rows);
    };
  }

  List<Row> trades() {
    return List.copyOf(trades.values());
  }

  List<Row> days() {
    return trades.values().stream().map(row -> day(row.getDate("Day"))).distinct().toList();
  }

  List<Row> totals() {
    Map<String, Row> totals = new TreeMap<>();
    for (Row row : trades.values()) {
      totals.merge(
          row.get("Day") + row.getString("Book"),
          total(row.getDate("Day"), row.getString("Book"), row.getDouble("Pv")),
          (a, b) -> a.with("Pv", a.getDouble("Pv") + b.getDouble("Pv")));
    }
    return List.copyOf(totals.values());
  }

  private Move commit(Command.Builder command, Predicate<Row> removed, List<Row> loaded) {
    trades.values().removeIf(removed);
    loaded.forEach(row -> trades.put(row.get("Day") + row.getString("Id"), row));
    committed.add(command.id("command-" + committed.size()));
    return new Move(command, Verdict.RAN);
  }

  private String book() {
    return random.nextBoolean() ? "EQ" : "FX";
  }
}
