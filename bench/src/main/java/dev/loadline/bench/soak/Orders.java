package dev.loadline.bench.soak;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one day's commands from a seed, and tells its model of each. */
final class Orders {

  /** What the answer to a command must be. */
  enum Answer {
    APPLIED,
    DUPLICATE,
    REFUSED
  }

  record Order(Command command, Answer answer) {

    /** A command that had to be sent again may have been applied by its first copy. */
    void check(Outcome outcome, int sends) {
      List<ErrorCode> errors = outcome.errors().stream().map(LoadError::code).toList();
      boolean right =
          switch (answer) {
            case APPLIED -> errors.isEmpty() && (sends > 1 || !outcome.duplicate());
            case DUPLICATE -> errors.isEmpty() && outcome.duplicate();
            case REFUSED -> errors.equals(List.of(ErrorCode.ASSERTION_FAILED));
          };
      Violation.require(
          right && outcome.failed() == (answer == Answer.REFUSED),
          "The command %s should have been answered as %s, but got %s.",
          outcome.id(),
          answer,
          outcome);
    }
  }

  private static final int MOST_TRADES = 8_000;
  static final int BOOKS = 8;

  private final Day day;
  private final SoakDataset desk;
  private final SplittableRandom random;
  private @Nullable Command justApplied;
  private int made;

  Orders(Day day, SoakDataset desk, SplittableRandom random) {
    this.day = day;
    this.desk = desk;
    this.random = random;
  }

  /** The one before must have been answered. */
  Order next() throws IOException {
    String id = day.date() + "/" + ++made;
    Command last = justApplied;
    justApplied = null;
    if (made == 1) {
      return replace(id);
    }
    return switch (random.nextInt(12)) {
      case 0 -> replace(id);
      case 1 -> unload(id);
      case 2 -> last == null ? upsert(id) : new Order(last, Answer.DUPLICATE);
      case 3 -> refused(id);
      default -> upsert(id);
    };
  }

  private Order replace(String id) throws IOException {
    int count = random.nextInt(MOST_TRADES / 2, MOST_TRADES);
    Map<Integer, SoakTrade> delivered = trades(IntStream.range(0, count));
    StringBuilder csv = new StringBuilder("Id,Book,Amount,Note\n");
    delivered.forEach(
        (key, it) ->
            csv.append(key + "," + it.book() + "," + it.amount() + "," + it.note() + "\n"));
    Files.writeString(desk.fileOf(day.date()), csv);
    day.expect(
        id,
        trades -> {
          trades.clear();
          trades.putAll(delivered);
        });
    return applied(Command.replace("files"), id);
  }

  private Order unload(String id) {
    String book = book();
    day.expect(id, trades -> trades.values().removeIf(trade -> trade.book().equals(book)));
    return applied(Command.unload("files").scope("Book", book), id);
  }

  private Order upsert(String id) {
    Map<Integer, SoakTrade> delivered = trades(random.ints(random.nextInt(1, 30), 0, MOST_TRADES));
    day.expect(id, trades -> trades.putAll(delivered));
    return applied(loading(delivered), id);
  }

  private Order refused(String id) {
    Map<Integer, SoakTrade> delivered = trades(random.ints(5, 0, MOST_TRADES));
    delivered.put(0, new SoakTrade(SoakDataset.FORBIDDEN_BOOK, 1, "forbidden"));
    return new Order(build(loading(delivered), id), Answer.REFUSED);
  }

  private Order applied(Command.Builder command, String id) {
    justApplied = build(command, id);
    return new Order(justApplied, Answer.APPLIED);
  }

  private Command build(Command.Builder command, String id) {
    return command.id(id).scope("Day", day.date()).build();
  }

  private static Command.Builder loading(Map<Integer, SoakTrade> trades) {
    List<Row> rows =
        trades.entrySet().stream().map(entry -> row(entry.getKey(), entry.getValue())).toList();
    return Command.load("tickets").rows(rows);
  }

  private static Row row(int id, SoakTrade trade) {
    return Row.of("Id", id, "Book", trade.book(), "Amount", trade.amount(), "Note", trade.note());
  }

  private Map<Integer, SoakTrade> trades(IntStream ids) {
    Map<Integer, SoakTrade> trades = new HashMap<>();
    ids.forEach(id -> trades.put(id, new SoakTrade(book(), random.nextInt(1_000_000), note())));
    return trades;
  }

  private String book() {
    return "B" + random.nextInt(BOOKS);
  }

  private String note() {
    byte[] noise = new byte[24];
    random.nextBytes(noise);
    return HexFormat.of().formatHex(noise);
  }
}
