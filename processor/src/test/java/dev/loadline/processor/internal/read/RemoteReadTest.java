package dev.loadline.processor.internal.read;

import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.TUE;
import static dev.loadline.processor.fixture.Trading.WED;
import static dev.loadline.processor.fixture.Trading.inline;
import static dev.loadline.processor.fixture.Trading.tables;
import static dev.loadline.processor.fixture.Trading.trade;
import static dev.loadline.processor.fixture.Trading.tradesTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.fixture.OnSteppedNode;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.internal.ingest.InlineRows;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.store.Aggregate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.Conditions;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads whose every question to a segment, and every answer, is turned into bytes and back. */
class RemoteReadTest extends OnSteppedNode {

  private static final List<LocalDate> DAYS = List.of(MON, TUE, WED);

  private UnaryOperator<byte[]> wire = UnaryOperator.identity();
  private long bytesAnswered;
  private int rowsADay = 1500;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void queriesGiveWhatTheyGiveLocally(boolean dayFirst) {
    start(dayFirst ? tradesTable() : tradesTable().key("Id", "Day"));
    node.run(
        load(trade(TUE, "id7", "FX", -0.0), trade(TUE, "new").with("Book", null))
            .scope("Day", TUE));
    node.run(Command.unload("trades").scope("Day", MON).scope("Book", "B1"));
    Random random = new Random(1);

    for (int i = 0; i < 150; i++) {
      Condition condition = anyCondition(random, 2);
      if (i % 5 == 0) {
        List<Object> key = dayFirst ? List.of(TUE, "id5") : List.of("id5", TUE);
        condition = condition.and(new Conditions.After(key));
      }
      Condition where = condition;
      assertSame(where, tables -> tables.query("Trades").where(where).list());
      assertSame(where, tables -> tables.query("Trades").where(where).count());
      assertSame(
          where,
          tables ->
              tables.query("Trades").where(where).aggregate(List.of("Day"), Aggregate.count()));
    }
  }

  @Test
  void countsLimitsAndLookUpsFetchLittle() {
    rowsADay = 120_000;
    start(tradesTable());
    Function<Reading, Query> trades = tables -> tables.query("Trades");

    assertThat(cheaply(trades.andThen(Query::count))).isEqualTo(360_000);
    assertThat(this.<Long>cheaply(trades.andThen(all -> all.where("Book", "B1").count())))
        .isEqualTo(120_000);
    assertThat(this.<List<Row>>cheaply(trades.andThen(all -> all.where("Pv", 119_999).list())))
        .hasSize(3);
    assertThat(this.<List<Row>>cheaply(trades.andThen(all -> all.stream().limit(5).toList())))
        .hasSize(5);
    assertThat(this.<List<Row>>cheaply(trades.andThen(all -> all.distinct("Day")))).hasSize(3);
    assertThat(
            this.<List<Row>>cheaply(
                trades.andThen(all -> all.aggregate(List.of("Book"), Aggregate.sum("Pv")))))
        .hasSize(3);
    assertThat(this.<Row>cheaply(tables -> tables.find("Trades", TUE, "id77").orElseThrow()))
        .isEqualTo(trade(TUE, "id77", "B2", 77));
    assertThat(this.<Boolean>cheaply(tables -> tables.find("Trades", TUE, "id77x").isPresent()))
        .isFalse();
  }

  @Test
  void aLaterReadTellsWhetherATableHasChangedInTheSegmentsThatWereRead() {
    rowsADay = 3;
    start(tradesTable());
    Map<Integer, Long> versions;
    try (Reading reading = node.loader.read(this::distant, Duration.ZERO)) {
      assertThat(reading.query("Trades").where("Day", MON).count()).isEqualTo(3);
      versions = reading.versions("Trades");
    }
    Function<Reading, Boolean> unchanged = reading -> reading.isUnchanged("Trades", versions);

    node.run(load(trade(MON, "tried")).scope("Day", MON).dryRun(true));
    node.run(load(trade(TUE, "misplaced")).scope("Day", MON));
    assertThat(cheaply(unchanged)).isTrue();

    node.run(load(trade(MON, "new")).scope("Day", MON));
    assertThat(cheaply(unchanged)).isFalse();
  }

  @Test
  void allPagesAreOfOneSnapshot() {
    start(tradesTable());
    try (Reading reading = node.loader.read(this::distant, Duration.ZERO)) {
      var rows = reading.query("Trades").where("Day", MON).iterator();
      rows.next();

      node.run(Command.unload("trades").scope("Day", MON));

      assertThat(rows).toIterable().hasSize(rowsADay - 1);
    }
  }

  @Test
  void anAnswerThatIsCutAnywhereIsAnError() {
    rowsADay = 3;
    start(tradesTable());
    assertThat(this.<List<Row>>cheaply(tables -> tables.query("Trades").where("Day", MON).list()))
        .hasSize(3);

    for (long whole = bytesAnswered, cut = 0; cut < whole; cut++) {
      int length = (int) cut;
      wire = answer -> Arrays.copyOf(answer, length);
      assertThatThrownBy(() -> cheaply(tables -> tables.query("Trades").where("Day", MON).list()))
          .isInstanceOf(JournalException.class);
    }
  }

  @Test
  void outcomesAndTheHistoryComeWhole() {
    start(tradesTable());
    Outcome spanning = node.run(Command.rebuild("trades").id("all"));
    var everything = new HistoryPage.Selection(null, 10, Instant.MIN, outcome -> true);

    try (Reading reading = node.loader.read(this::distant, Duration.ZERO)) {
      assertThat(reading.outcome("all")).contains(spanning);
      assertThat(reading.outcome("none")).isEmpty();
      assertThat(reading.history(everything).outcomes()).hasSize(4).startsWith(spanning);
    }
  }

  @Test
  void aReaderWithMoreColumnsAndTablesThanTheOwnerSeesThemEmpty(@TempDir Path folder) {
    rowsADay = 2;
    start(tradesTable());
    Table notes =
        Table.named("Notes").column("Day", ColumnType.DATE).key("Day").partitionBy("Day").build();

    try (SteppedNode newer = new SteppedNode(folder)) {
      newer.open(dataset(tradesTable().column("Desk", ColumnType.STRING)).addTable(notes));
      try (Reading reading = newer.loader.read(this::distant, Duration.ZERO)) {
        assertThat(reading.query("Trades").where(Condition.isNull("Desk")).count()).isEqualTo(6);
        assertThat(reading.query("Trades").where("Desk", "x").list()).isEmpty();
        assertThat(reading.query("Notes").list()).isEmpty();
        assertThat(reading.query("Notes").where("Day", MON).count()).isZero();
      }
    }
  }

  @Test
  void aReaderWithFewerColumnsThanTheOwnerSeesItsOwn(@TempDir Path folder) {
    node.start(dataset(tradesTable().column("Desk", ColumnType.STRING)));
    node.run(load(trade(MON, "a").with("Desk", "x")).scope("Day", MON));

    try (SteppedNode older = new SteppedNode(folder)) {
      older.open(dataset(tradesTable()));
      try (Reading reading = older.loader.read(this::distant, Duration.ZERO)) {
        assertThat(reading.query("Trades").list()).containsExactly(trade(MON, "a"));
      }
    }
  }

  private static DatasetBuilder dataset(Table.Builder trades) {
    return tables(trades).segments(2).addTopic(inline("trades", "Trades"));
  }

  private void start(Table.Builder trades) {
    List<Row> rows =
        IntStream.range(0, rowsADay)
            .mapToObj(i -> Row.of("Id", "id" + i, "Book", "B" + i % 3, "Pv", (double) i))
            .toList();
    Topic bulk =
        Topic.named("bulk", fetch -> InlineRows.deliver(rows, fetch)).into("Trades").build();
    node.start(dataset(trades).addTopic(bulk));
    DAYS.forEach(
        day -> assertThat(node.run(Command.load("bulk").scope("Day", day)).errors()).isEmpty());
  }

  private static Condition anyCondition(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 11)) {
      case 0 -> Condition.equal("Day", DAYS.get(random.nextInt(3)).toString());
      case 1 -> Condition.atLeast("Day", DAYS.get(random.nextInt(3)));
      case 2 -> Condition.equal("Id", "id" + random.nextInt(20));
      case 3 -> Condition.in("Book", List.of("B" + random.nextInt(4), "FX"));
      case 4 -> Condition.lessThan("Pv", random.nextInt(1600) - 100);
      case 5 -> Condition.isNull("Book");
      case 6 -> Condition.matching("long id", row -> row.getString("Id").length() > 4);
      case 7 -> anyCondition(random, depth - 1).negate();
      case 8 -> anyCondition(random, depth - 1).or(anyCondition(random, depth - 1));
      default -> anyCondition(random, depth - 1).and(anyCondition(random, depth - 1));
    };
  }

  private void assertSame(Condition condition, Function<Reading, Object> read) {
    try (Reading local = node.loader.read(Duration.ZERO);
        Reading distant = node.loader.read(this::distant, Duration.ZERO)) {
      assertThat(read.apply(distant)).as("where %s", condition).isEqualTo(read.apply(local));
    }
  }

  private <T> T cheaply(Function<Reading, T> read) {
    bytesAnswered = 0;
    try (Reading reading = node.loader.read(this::distant, Duration.ZERO)) {
      T result = read.apply(reading);
      assertThat(bytesAnswered).isBetween(1L, 10_000L);
      return result;
    }
  }

  private SegmentCopy distant(int segment) {
    SegmentView view = node.loader.view(segment, Duration.ZERO);
    return new RemoteSegmentCopy(
        view.catalog(),
        view.staleness(),
        new RemoteSegmentCopy.Link() {
          @Override
          public byte[] ask(byte[] question) {
            byte[] answer =
                wire.apply(
                    SegmentQuery.serve(
                        question,
                        view.snapshot(),
                        view.catalog(),
                        (task, tables, rows) -> Optional.empty()));
            bytesAnswered += answer.length;
            return answer;
          }

          @Override
          public void close() {
            view.close();
          }
        });
  }
}
