package dev.loadline.bench.data;

import dev.loadline.processor.command.Command;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inline commands that rewrite scattered trades of a day, which starts at version 0. */
public final class Corrections {

  public static final int ROWS_A_COMMAND = 10;

  private final Shape shape;
  private final CommandMix mix;
  private final LocalDate day;
  private final int[] versions;
  private final SplittableRandom random = new SplittableRandom(1);

  public Corrections(Shape shape, DayFile file, CommandMix mix) {
    this.mix = mix;
    this.shape = shape;
    day = file.day();
    versions = new int[file.rows()];
  }

  /** The next commands, which must all run, in order. */
  public List<Command> next(int commands) {
    return Stream.generate(this::next).limit(commands).toList();
  }

  /** A command with the trades in this range of ids as they now stand. */
  public Command restating(int from, int to) {
    return command(IntStream.range(from, to)).build();
  }

  /** The trades as the commands so far have left them. */
  public Stream<List<@Nullable String>> trades() {
    return IntStream.range(0, versions.length).mapToObj(id -> shape.trade(day, id, versions[id]));
  }

  /** What the commands so far must have left. */
  public Holdings expected() {
    RowTally tally = new RowTally(shape, Pipeline.PLAIN, day);
    Desks desks = new Desks(shape.trades());
    for (int id = 0; id < versions.length; id++) {
      List<@Nullable String> trade = shape.trade(day, id, versions[id]);
      tally.add(trade);
      desks.add(trade);
    }
    Map<String, Digest> tables = new HashMap<>(tally.holdings().tables());
    if (mix.join()) {
      tables.put(Desks.TOTALS.name(), desks.totals(day));
    }
    return new Holdings(tables);
  }

  private Command next() {
    int rows = Math.min(mix.rows(), versions.length);
    int[] ids = random.ints(0, versions.length).distinct().limit(rows).toArray();
    for (int id : ids) {
      versions[id]++;
    }
    Command.Builder command = command(IntStream.of(ids));
    if (mix.ids()) {
      command.id(new UUID(random.nextLong(), random.nextLong()).toString());
    }
    return command.build();
  }

  private Command.Builder command(IntStream ids) {
    return Command.load("corrections").rows(ids.mapToObj(this::row).toList());
  }

  private Row row(int id) {
    List<@Nullable String> cells = shape.trade(day, id, versions[id]);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (ShapeColumn column : shape.trades().columns()) {
      String cell = cells.get(values.size());
      values.put(column.name(), cell == null ? null : column.parse(cell));
    }
    return Row.from(values);
  }
}
