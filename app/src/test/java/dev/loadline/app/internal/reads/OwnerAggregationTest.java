package dev.loadline.app.internal.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.RemoteSegmentCopy;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentQuery;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.source.Source;
import dev.loadline.sql.SqlQuery;
import dev.loadline.sql.internal.query.SqlSummarizer;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.internal.query.Summarizer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries for which three of four segments are asked in bytes, as on another node. */
class OwnerAggregationTest {
  private static final int FEW_BYTES = 60_000;
  private static final Table SALES =
      Table.named("Sales")
          .column("Shop", ColumnType.INT)
          .column("Id", ColumnType.INT)
          .column("Item", ColumnType.STRING)
          .column("Price", ColumnType.DOUBLE)
          .key("Shop", "Id")
          .partitionBy("Shop")
          .build();

  private static ScheduledExecutorService threads;
  private static Loader node;

  private final AtomicLong bytesAnswered = new AtomicLong();
  private Summarizer owner = new SqlSummarizer(node.queryResources());

  @BeforeAll
  static void loadEightShops(@TempDir Path folder) {
    threads = Executors.newScheduledThreadPool(4);
    MemoryCommands commands = new MemoryCommands("commands");
    Dataset dataset =
        Dataset.named("shop")
            .segments(4)
            .addTable(SALES)
            .addTopic(Topic.named("sales", Source.inline()).into("Sales").build())
            .build();
    node =
        Loader.open(
            dataset,
            new LoaderPorts(commands, new MemoryJournal("journal"), Instant::now, threads, threads),
            folder,
            Set.of());
    Random random = new Random(3);
    for (int shop = 0; shop < 8; shop++) {
      Row[] rows = new Row[3000];
      Arrays.setAll(
          rows,
          id ->
              Row.of(
                  "Id",
                  id,
                  "Item",
                  "item " + random.nextInt(7),
                  "Price",
                  Math.scalb(random.nextGaussian(), random.nextInt(60))));
      commands.send(
          CommandJson.write(Command.load("sales").scope("Shop", shop).rows(rows).build()));
    }
    for (boolean busy = true; busy; ) {
      busy = node.workers().stream().map(worker -> worker.step()).toList().contains(Progress.BUSY);
    }
  }

  @AfterAll
  static void close() {
    node.close();
    threads.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT Item, count(*), sum(Price * 3), arg_min(Id, Price), any_value(Shop), stddev(Price) FROM Sales WHERE Id % 3 < $1 GROUP BY Item",
        "SELECT upper(Item), count(DISTINCT Id % 9) FILTER (WHERE Price > $1) FROM Sales WHERE Shop <> 2 GROUP BY ROLLUP (upper(Item))",
        "SELECT listagg(Item), max(CURRENT_DATE) FROM Sales WHERE Id < $1"
      })
  void ownersSendGroupsThatGiveTheLocalRowsInTheLocalOrder(String sql) {
    List<Row> local = ask(sql, node.read(Duration.ZERO));

    assertThat(ask(sql, node.read(this::mostlyDistant, Duration.ZERO)))
        .isNotEmpty()
        .isEqualTo(local);
    assertThat(bytesAnswered).hasValueLessThan(FEW_BYTES);
  }

  @Test
  void whatAnOwnerDeclinesIsReadAsRows() {
    String sql = "SELECT Item, sum(Price) FROM Sales WHERE Id > $1 GROUP BY Item";
    owner = (task, tables, rows) -> Optional.empty();

    assertThat(ask(sql, node.read(this::mostlyDistant, Duration.ZERO)))
        .isEqualTo(ask(sql, node.read(Duration.ZERO)));
    assertThat(bytesAnswered).hasValueGreaterThan(FEW_BYTES);
  }

  @Test
  void aRowThatFailsAtItsOwnerFailsTheQueryWithItsPlace() {
    assertThatThrownBy(
            () ->
                ask(
                    "SELECT sum(1 / (Id - $1)) FROM Sales",
                    node.read(this::distant, Duration.ZERO)))
        .hasMessageStartingWith("Line 1, column 12: ")
        .hasMessageContaining("zero");
  }

  private static List<Row> ask(String sql, Reading reading) {
    List<Row> rows = new ArrayList<>();
    try (reading) {
      SqlQuery.prepare(sql, List.of(SALES))
          .bind(2)
          .run(reading, Instant.EPOCH, new SqlQuery.Limits(Duration.ofMinutes(1), 1000), rows::add);
    }
    return rows;
  }

  private SegmentCopy mostlyDistant(int segment) {
    return segment == 1 ? node.view(segment, Duration.ZERO) : distant(segment);
  }

  private SegmentCopy distant(int segment) {
    SegmentView view = node.view(segment, Duration.ZERO);
    return new RemoteSegmentCopy(
        view.catalog(),
        view.staleness(),
        new RemoteSegmentCopy.Link() {
          @Override
          public byte[] ask(byte[] question) {
            byte[] answer = SegmentQuery.serve(question, view.snapshot(), view.catalog(), owner);
            bytesAnswered.addAndGet(answer.length);
            return answer;
          }

          @Override
          public void close() {
            view.close();
          }
        });
  }
}
