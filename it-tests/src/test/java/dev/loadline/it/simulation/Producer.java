package dev.loadline.it.simulation;

import static dev.loadline.it.simulation.SimulatedDataset.trade;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.it.simulation.SimulatedCommand.Trades;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes up commands, good and bad, sends some of them again, and tells the model of each. */
final class Producer {

  static final List<LocalDate> DAYS =
      SimulatedDataset.MON.datesUntil(SimulatedDataset.MON.plusDays(4)).toList();
  static final List<String> BOOKS = List.of("EQ", "FX");
  private static final List<String> NO_COMMANDS =
      List.of("", "{", "[]", "{\"operation\":\"SELL\"}");

  private final World world;
  private final SimulationModel model;
  private final boolean sendsBulk;
  private final Predicate<StreamPosition> cancel;
  private final List<SimulatedCommand> sent = new ArrayList<>();
  private final List<SimulatedCommand> own = new ArrayList<>();

  Producer(World world, SimulationModel model, Predicate<StreamPosition> cancel) {
    this.cancel = cancel;
    this.world = world;
    this.model = model;
    sendsBulk = world.oneIn(10);
  }

  void send() {
    if (world.oneIn(30)) {
      sendAndCancel();
      return;
    }
    if (world.oneIn(12)) {
      sendSeries();
      return;
    }
    own.add(!own.isEmpty() && world.oneIn(6) ? world.oneOf(own) : newOrder());
    send(own.getLast());
  }

  StreamPosition send(SimulatedCommand order) {
    sent.add(order);
    model.add(order);
    StreamPosition position = world.commands.send(order.text().getBytes(UTF_8));
    world.trace.note("sent " + position + " " + order.text());
    return position;
  }

  /** Deletes the file of a command that has used up its id, since nothing may need it again. */
  void hear(Outcome outcome) {
    SimulatedCommand order = sent.get((int) StreamPosition.parse(outcome.position()).offset());
    if (!outcome.failed() && !order.dryRun() && order.id() != null) {
      world.files.remove(order.batch());
    }
  }

  private SimulatedCommand newOrder() {
    LocalDate day = world.oneOf(DAYS);
    String book = world.oneOf(BOOKS);
    Command.Builder unload = Command.unload("inline");
    return switch (world.random.nextInt(28)) {
      case 0 -> unload(unload.scope("Day", day), List.of(day), on(day));
      case 1 -> unload(unload.scope("Book", book), List.of(), in(book));
      case 2 ->
          unload(unload.scope("Day", day).scope("Book", book), List.of(day), on(day).and(in(book)));
      case 3 -> {
        List<LocalDate> both = List.of(day, day.plusDays(1));
        Scope either = Scope.EMPTY.with("Day", new Scope.AnyOf(List.copyOf(both)));
        yield unload(unload.scope(either), both, row -> both.contains(row.getDate("Day")));
      }
      case 4 -> unload(Command.rebuild("inline").scope("Day", day), List.of(day), row -> false);
      case 5 -> refused(day);
      case 6, 7 -> world.hasSeals ? sealing(day) : delivery(day);
      case 8, 9 -> world.hasDesks ? books(book) : delivery(day);
      case 10, 11 -> world.goesBack ? undo(day) : delivery(day);
      case 12 -> world.goesBack ? approved(day) : delivery(day);
      default -> delivery(day);
    };
  }

  /** Small loads of one day, which go through the triggers together if they wait in line. */
  private void sendSeries() {
    LocalDate day = world.oneOf(DAYS);
    for (int left = 2 + world.random.nextInt(5); left > 0; left--) {
      own.add(delivery(day, List.of("inline"), false));
      send(own.getLast());
    }
  }

  /** Before its turn, or while its last trigger runs. */
  private void sendAndCancel() {
    world.trace.met("a cancel");
    LocalDate day = world.oneOf(DAYS);
    boolean early = world.oneIn(2) || world.hasSeals;
    if (early && !cancel.test(new StreamPosition(0, sent.size()))) {
      return;
    }
    Command load =
        Command.load("inline")
            .scope("Day", day)
            .rows(trade(day, "z", early ? "EQ" : SimulatedDataset.REGRETTED_BOOK, 1))
            .build();
    send(
        new SimulatedCommand(
            new String(CommandJson.write(load), UTF_8),
            null,
            List.of(day),
            Trades.NONE,
            false,
            ErrorCode.CANCELLED,
            null));
  }

  private SimulatedCommand sealing(LocalDate day) {
    boolean seals = world.oneIn(2);
    return order(
        Command.of(seals ? OperationType.SEAL : OperationType.UNSEAL, List.of()).scope("Day", day),
        List.of(day),
        new SimulatedCommand.Sealing(seals),
        null,
        null);
  }

  private SimulatedCommand books(String book) {
    List<Row> rows = List.of(Row.of("Book", book, "Desk", world.oneOf(List.of("London", "Tokyo"))));
    return order(
        Command.load("books").rows(rows), List.of(), new SimulatedCommand.Books(rows), null, null);
  }

  private SimulatedCommand undo(LocalDate day) {
    int point = earlierPoint();
    if (world.oneIn(3)) {
      return order(
          Command.replayFrom("0:" + point),
          List.of(),
          new SimulatedCommand.Replaying(),
          null,
          null);
    }
    boolean all = world.oneIn(2);
    Command.Builder restore = Command.restoreTo("0:" + point);
    return order(
        all ? restore.all(true) : restore.scope("Day", day),
        all ? List.of() : List.of(day),
        new SimulatedCommand.Restoring(point),
        null,
        null);
  }

  private SimulatedCommand approved(LocalDate day) {
    int token = earlierPoint();
    List<Row> rows = trades(day, null);
    return order(
        Command.load("inline").scope("Day", day).rows(rows).ifUnchangedSince("0:" + token),
        List.of(day),
        new Trades(row -> false, rows, token),
        null,
        null);
  }

  private int earlierPoint() {
    return Math.max(0, sent.size() - world.random.nextInt(8));
  }

  private SimulatedCommand unload(
      Command.Builder command, List<LocalDate> days, Predicate<Row> unloads) {
    return order(command, days, new Trades(unloads, List.of(), -1), null, null);
  }

  private SimulatedCommand refused(LocalDate day) {
    return switch (world.random.nextInt(3)) {
      case 0 -> refused(Command.unload("inline"), List.of(), ErrorCode.TOO_WIDE);
      case 1 ->
          refused(Command.load("lost").scope("Day", day), List.of(day), ErrorCode.UNKNOWN_TOPIC);
      default ->
          new SimulatedCommand(
              world.oneOf(NO_COMMANDS),
              null,
              List.of(model.dayOfFirstSegment()),
              Trades.NONE,
              false,
              ErrorCode.BAD_COMMAND,
              null);
    };
  }

  private SimulatedCommand refused(
      Command.Builder command, List<LocalDate> days, ErrorCode failure) {
    return order(command, days, Trades.NONE, failure, null);
  }

  /** A load or a replace of inline rows, of a file, or of both. The last topic has any flaw. */
  private SimulatedCommand delivery(LocalDate day) {
    List<String> topics =
        world.oneOf(List.of(List.of("inline"), List.of("files"), List.of("inline", "files")));
    return delivery(day, topics, world.oneIn(3));
  }

  private SimulatedCommand delivery(LocalDate day, List<String> topics, boolean replaces) {
    Command.Builder command =
        Command.of(replaces ? OperationType.REPLACE : OperationType.LOAD, topics)
            .scope("Day", day)
            .allowEmpty(replaces);
    String batch = topics.contains("files") ? "batch-" + sent.size() : null;
    ErrorCode failure = world.oneIn(6) ? flaw(batch != null) : null;
    List<Row> loads = new ArrayList<>();
    if (topics.contains("inline")) {
      loads.addAll(trades(day, batch == null ? failure : null));
      command.rows(List.copyOf(loads));
    }
    if (batch != null) {
      List<Row> rows = trades(day, failure);
      if (sendsBulk && world.oneIn(4)) {
        rows.addAll(bulk(day));
      }
      if (failure != ErrorCode.NO_FILES) {
        world.files.put(batch, rows.stream().map(Producer::line).toList());
      }
      loads.addAll(rows);
      command.scope("Batch", batch);
    }
    return order(
        command,
        List.of(day),
        new Trades(replaces ? on(day) : row -> false, loads, -1),
        failure,
        batch);
  }

  private ErrorCode flaw(boolean readsFile) {
    if (world.hasSeals) {
      // The model does not say which of a seal and a trigger fails a command first.
      return ErrorCode.BAD_VALUE;
    }
    return readsFile && world.oneIn(4)
        ? ErrorCode.NO_FILES
        : world.oneOf(
            List.of(ErrorCode.BAD_VALUE, ErrorCode.DUPLICATE_KEY, ErrorCode.TRIGGER_FAILED));
  }

  private List<Row> trades(LocalDate day, @Nullable ErrorCode flaw) {
    List<Row> rows = new ArrayList<>();
    for (String id : List.of("a", "b", "c", "d", "e", "f")) {
      if (world.oneIn(2)) {
        rows.add(trade(day, id, world.oneOf(BOOKS), world.random.nextInt(100)));
      }
    }
    if (flaw == ErrorCode.BAD_VALUE) {
      rows.add(Row.of("Day", day, "Id", "z", "Book", "EQ", "Pv", "much"));
    } else if (flaw == ErrorCode.DUPLICATE_KEY) {
      rows.addAll(List.of(trade(day, "z", "EQ", 1), trade(day, "z", "EQ", 1)));
    } else if (flaw == ErrorCode.TRIGGER_FAILED) {
      rows.add(trade(day, "z", SimulatedDataset.FORBIDDEN_BOOK, 1));
    }
    return rows;
  }

  /** Enough for several blocks. */
  private List<Row> bulk(LocalDate day) {
    return IntStream.range(0, 40)
        .mapToObj(i -> trade(day, i + "-".repeat(900), world.oneOf(BOOKS), world.random.nextInt(9)))
        .toList();
  }

  private SimulatedCommand order(
      Command.Builder command,
      List<LocalDate> days,
      SimulatedCommand.Effect effect,
      @Nullable ErrorCode failure,
      @Nullable String batch) {
    // The model does not take these for joint commands, which an id in use would fail everywhere.
    boolean mayBeJoint =
        effect instanceof SimulatedCommand.Books
            || (world.hasDesks && effect instanceof SimulatedCommand.Replaying);
    String id = mayBeJoint ? null : newId();
    if (id != null) {
      command.id(id);
    }
    boolean dryRun = world.oneIn(15);
    String text = new String(CommandJson.write(command.dryRun(dryRun).build()), UTF_8);
    return new SimulatedCommand(text, id, days, effect, dryRun, failure, batch);
  }

  /** Mostly a fresh one, sometimes none, and sometimes one that another command may have. */
  private @Nullable String newId() {
    if (world.oneIn(6)) {
      return null;
    }
    return "c" + (world.oneIn(12) ? world.random.nextInt(sent.size() + 1) : sent.size());
  }

  private static String line(Row row) {
    return row.get("Id") + "," + row.get("Book") + "," + row.get("Pv");
  }

  private static Predicate<Row> on(LocalDate day) {
    return row -> row.getDate("Day").equals(day);
  }

  private static Predicate<Row> in(String book) {
    return row -> row.getString("Book").equals(book);
  }
}
