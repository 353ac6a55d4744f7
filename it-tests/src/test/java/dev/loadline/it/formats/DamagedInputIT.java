package dev.loadline.it.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.ConfigException;
import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.JsonSource;
import dev.loadline.connectors.files.XlsxSource;
import dev.loadline.connectors.internal.json.DebeziumEnvelope;
import dev.loadline.connectors.internal.json.JsonMessage;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.source.Source;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What people and their programs write: commands, source files, dataset files, SQL and tokens. */
class DamagedInputIT {

  private static final Table TRADES =
      Table.named("Trades")
          .column("Day", ColumnType.DATE)
          .column("Id", ColumnType.INT)
          .column("Book", ColumnType.STRING)
          .column("Pv", ColumnType.DOUBLE)
          .column("Amount", ColumnType.decimal(18, 2))
          .column("Moment", ColumnType.INSTANT)
          .column("Curve", ColumnType.DOUBLE_ARRAY)
          .key("Day", "Id")
          .partitionBy("Day")
          .build();

  private static final String CSV =
      """
      Day,Id,Book,Pv,Amount,Moment,Curve
      2026-01-05,1,"E,""Q""\",-1.5e3,12.50,2026-01-05T17:30:00Z,1.5;2
      2026-01-05,2,Zoë,0.25,-7,2026-01-05T17:30:00.5+01:00,
      2026-01-06,3,"two
      lines",,0.01,,3
      """;

  private static final String JSON_ROW =
      """
      {"Day":"2026-01-05","Id":1,"Book":"é","Pv":-1.5e3,"Amount":12.50,\
      "Moment":"2026-01-05T17:30:00Z","Curve":[1,2.5]}""";

  private static final String DATASET_FILE =
      """
      name: risk
      segments: 1
      standbys: 0
      dataDir: ${RISK_DATA:data}
      http: {port: 8470}
      rememberIds: 30d
      snapshots: {folder: snapshots, every: 1h, keep: 2}
      tables:
        Trades:
          columns: {Day: date, Id: string, Book: string, Pv: "decimal(18,2)"}
          key: [Day, Id]
          notNull: [Book]
          partitionBy: Day
          changes: true
        Days: {columns: {Day: date}, key: Day, partitionBy: Day}
      topics:
        trades:
          csv: {path: "inbox/{Day}/*.csv", delimiter: ";", encoding: UTF-8, timeZone: UTC}
          require: {marker: "inbox/{Day}/_DONE"}
          expect: {minRows: 5, maxShrink: 20%}
          maxRejects: 3
          channels:
            - table: Trades
              rename: {Desk: Book}
              unload: scope
        fixes:
          jsonl: {path: "fixes/{Day}.json"}
          table: Trades
          duplicates: last
          after: [trades]
      aliases: {eod: [trades, fixes]}
      triggers:
        days: {distinct: {from: Trades, into: Days}, timeLimit: 5s}
      watches:
        inbox: {topics: [trades], operation: LOAD, waitAfterLastChange: 1s, deadline: 2h, archive: old}
      retention:
        old: {topics: [trades], column: Day, days: 35}
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {"operation":"REPLACE","topics":["t"],"scope":{"Day":"2026-01-05"},"dryRun":false,
        "allowEmpty":true,"maxRejects":0,"actor":"ann","reason":"late",
        "expect":{"minRows":1,"maxShrink":"100%"},"rows":["""
            + JSON_ROW
            + "]}",
        """
        {"operation":"UNLOAD","topics":["t"],"all":true,"scope":{"Day":["2026-01-05","2026-01-06"],
        "Book":["A","B"],"Id":1,"Amount":{"gte":1.50,"lt":9},"Pv":{"gt":0.5}}}"""
      })
  void aCommandIsRoutedAndAnsweredAndItsSegmentGoesOn(String command) {
    Router router = new Router(Definition.of(dataset(Source.inline()).segments(4).build()));
    try (MemoryNode node = start(Source.inline())) {
      Damage.to(command)
          .copies(300)
          .isReadOrRefused(
              bytes -> {
                assertThat(router.route(bytes).segments()).isNotEmpty();
                requireSuccess(node.run(bytes));
              },
              LoadException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {"id":"undo","operation":"RESTORE","to":"0:42","scope":{"Day":{"gt":"2026-01-05"}}}""",
        """
        {"id":"w","operation":"LOAD","topics":["t"],"files":["a.csv"],"watch":"inbox",
        "asOf":"2026-01-05T18:00:00Z","missing":["u"],"confined":true}"""
      })
  void aCommandWithTheRarerFields(String command) {
    Damage.to(command)
        .isReadOrRefused(
            bytes -> {
              switch (CommandJson.read(bytes)) {
                case ParsedCommand.Valid valid -> CommandJson.write(valid.command());
                case ParsedCommand.Invalid invalid -> throw new LoadException(invalid.error());
              }
            },
            LoadException.class);
  }

  @Test
  void aCsvFile() {
    loads(Damage.to(CSV), CsvSource.at(folder, "t.csv").build(), "t.csv");
  }

  @Test
  void aJsonFile() {
    Damage damage = Damage.to(JSON_ROW + "\n" + JSON_ROW.replace("\"Id\":1", "\"Id\":2") + "\n");
    loads(damage, JsonSource.at(folder, "t.json").build(), "t.json");
  }

  @Test
  void aCompressedFile() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(CSV.getBytes(UTF_8));
    }
    loads(Damage.to(packed.toByteArray()), CsvSource.at(folder, "t.csv.gz").build(), "t.csv.gz");
  }

  @Test
  void aWorkbook() throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(saved, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Trades");
      TRADES
          .columnNames()
          .forEach(name -> sheet.value(0, TRADES.columnNames().indexOf(name), name));
      sheet.value(1, 0, LocalDate.of(2026, 1, 5));
      sheet.style(1, 0).format("yyyy-mm-dd").set();
      sheet.value(1, 1, 1);
      sheet.value(1, 2, "Zoë");
      sheet.value(1, 4, 12.5);
    }
    loads(Damage.to(saved.toByteArray()), XlsxSource.at(folder, "t.xlsx").build(), "t.xlsx");
  }

  @Test
  void aChangeEventOfDebeziumsGivesARowOrAFault() {
    DebeziumEnvelope envelope = new DebeziumEnvelope(fields -> Set.of("Id"));
    Damage.to(
            """
            {"schema":{"type":"struct","fields":[{"field":"after","type":"struct","fields":[
            {"field":"Day","type":"int32","name":"io.debezium.time.Date"},
            {"field":"Moment","type":"int64","name":"io.debezium.time.MicroTimestamp"},
            {"field":"Amount","type":"bytes","name":"org.apache.kafka.connect.data.Decimal",
            "parameters":{"scale":"2"}}]}]},"payload":{"op":"u","before":{"Id":2},
            "after":{"Day":20458,"Id":1,"Moment":1767634200000001,"Amount":"BOI="}}}""")
        .isReadOrRefused(
            bytes -> {
              String fault = envelope.unwrap(JsonMessage.of(0, null, bytes)).getLast().fault();
              if (fault != null) {
                throw new LoadException(ErrorCode.BAD_ROW, fault);
              }
            },
            LoadException.class);
  }

  @Test
  void aDatasetFileIsReadOrRefusedWithALineForEachProblem() {
    Path file = folder.resolve("loadline.yaml");
    Damage.to(DATASET_FILE)
        .copies(300)
        .isReadOrRefused(
            bytes -> {
              try {
                DatasetFile.read(Files.write(file, bytes), Map.of());
              } catch (ConfigException e) {
                assertThat(e.getMessage().lines())
                    .allMatch(line -> line.matches("loadline.yaml(:[0-9]+)?: \\P{Cc}+"));
                throw e;
              }
            },
            ConfigException.class);
  }

  @Test
  void aQuery() {
    Damage.to(
            """
            SELECT Book, sum(Amount * 2) AS Total, CAST(max(Pv) AS DECIMAL(18, 2)) AS Most
            FROM Trades WHERE Day >= DATE '2026-01-05' AND Id IN (1, 2) AND Book LIKE 'E%'
            GROUP BY Book ORDER BY 2 LIMIT 10""")
        .copies(100)
        .isReadOrRefused(
            bytes -> SqlQuery.prepare(text(bytes), List.of(TRADES)), SqlException.class);
  }

  @Test
  void tokens() {
    Damage.to("0:42,1:7,15:123456789012")
        .isReadOrRefused(bytes -> StreamToken.parse(text(bytes)), IllegalArgumentException.class);
    Damage.to("3/123456789012")
        .isReadOrRefused(bytes -> ChangeToken.parse(text(bytes)), IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0:42,1:7", "2026-01-05T18:00:00.5+01:00"})
  void aPointOfAReplay(String point) {
    Damage.to(point).isSurvivedBy(bytes -> JournalPoint.parse(text(bytes)));
  }

  private void loads(Damage damage, Source source, String file) {
    try (MemoryNode node = start(source)) {
      damage
          .copies(150)
          .isReadOrRefused(
              bytes -> {
                Files.write(folder.resolve(file), bytes);
                requireSuccess(node.run(Command.load("t")));
              },
              LoadException.class);
    }
  }

  private MemoryNode start(Source source) {
    MemoryNode node = new MemoryNode(folder.resolve("data"));
    node.start(dataset(source).build());
    return node;
  }

  private static DatasetBuilder dataset(Source source) {
    return Dataset.named("risk")
        .addTable(TRADES)
        .addTopic(Topic.named("t", source).into("Trades").build());
  }

  private static void requireSuccess(Outcome outcome) {
    if (outcome.failed()) {
      throw new LoadException(outcome.errors());
    }
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
