package dev.loadline.it.formats;

import static dev.loadline.it.formats.FormatFixture.MON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.cluster.CopyState;
import dev.loadline.processor.internal.cluster.GroupCodec;
import dev.loadline.processor.internal.cluster.GroupMember;
import dev.loadline.processor.internal.cluster.Peer;
import dev.loadline.processor.internal.cluster.Placement;
import dev.loadline.processor.internal.cluster.SegmentAssignment;
import dev.loadline.processor.internal.cluster.version.DatasetVersionCheck;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.CommitBoundary;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.ConditionJson;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.projection.StoredToken;
import dev.loadline.processor.internal.projection.json.FeedMark;
import dev.loadline.processor.internal.read.AnswerQuery;
import dev.loadline.processor.internal.read.HistoryQuery;
import dev.loadline.processor.internal.read.PartitionsQuery;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.RemoteSegmentCopy;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentQuery;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.StoreExport;
import dev.loadline.store.internal.rocks.StoreImport;
import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.rocks.Stores;
import dev.loadline.store.internal.view.Change;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Loadline writes and reads back: the journal, snapshots, and what nodes tell each other. */
class DamagedRecordsIT {

  private static final int CHECKSUM_BYTES = 4;

  private static Dataset dataset;
  private static MemoryNode node;

  @TempDir Path folder;

  @BeforeAll
  static void startNode(@TempDir Path work) {
    dataset = FormatFixture.lastDataset(work);
    node = new MemoryNode(work);
    node.start(dataset);
    node.run(FormatFixture.firstCommand());
    node.run(Command.load("things").rows(FormatFixture.WITH_ADDED_COLUMN));
    node.run(
        Command.load("things")
            .rows(
                IntStream.range(100, 200)
                    .mapToObj(id -> FormatFixture.plain(FormatFixture.TUE, id))
                    .toList()));
    node.snapshot();
  }

  @AfterAll
  static void closeNode() {
    node.close();
  }

  @Test
  void anyChangeToAJournalRecordIsRefused() {
    List<JournalRecord> commit = FixtureFiles.commitsOf(node.journal.records(0)).getLast();
    byte[] sound = commit.getFirst().bytes();
    Damage.to(sound)
        .isReadOrRefused(
            bytes -> {
              read(commit, 0, bytes);
              assertThat(bytes).isEqualTo(sound);
            },
            JournalException.class);
  }

  /** A fixture has every kind of entry and step. That of format 2 has blocks packed by column. */
  @ParameterizedTest
  @EnumSource
  void entriesAndBlocksThatAreDamagedUnderAValidChecksum(ReleasedFiles format) throws IOException {
    Path fixture = format.file("journal.bin");
    for (List<JournalRecord> commit : FixtureFiles.commitsOf(FixtureFiles.read(fixture))) {
      for (JournalRecord record : commit) {
        Damage.to(Arrays.copyOf(record.bytes(), record.bytes().length - CHECKSUM_BYTES))
            .copies(100)
            .isReadOrRefused(
                bytes -> {
                  read(commit, commit.indexOf(record), sealed(bytes));
                  CommitBoundary.before(new JournalRecord(0, sealed(bytes)));
                },
                JournalException.class,
                StoreException.class);
      }
    }
  }

  /** A vector's cell states its length, so damage to it can claim any. */
  @ParameterizedTest
  @ValueSource(strings = {"double[]", "decimal(38,10)", "string"})
  void aCellThatIsReadAsThisType(String type) {
    TableLayout layout = Catalog.EMPTY.evolve(dataset.tables(), 1).layout("Things");
    Damage.to(layout.cell(layout.idOf("Curve"), new double[] {1.5, Double.MIN_VALUE, -3}))
        .isReadOrRefused(
            bytes ->
                BinaryFields.decode(
                    bytes, in -> Optional.ofNullable(Cells.read(bytes, 0, ColumnType.parse(type)))),
            JournalException.class);
  }

  @Test
  void aJournalledUnloadCondition() {
    Damage.to(
            """
            ["and",["in","Day","2026-01-05"],["not",["null","Book"]],["<","Pv","0.0"]]""")
        .isReadOrRefused(
            bytes -> ConditionJson.read(new String(bytes, UTF_8)), JournalException.class);
  }

  @Test
  void aDeclarationWithItsSchema() {
    Damage.to(new String(node.journal.schemas().readFrom(0).getFirst().bytes(), UTF_8))
        .copies(300)
        .isReadOrRefused(
            bytes -> {
              SchemaLog log = new MemoryJournal("journal").schemas();
              log.append(bytes);
              new DatasetVersionCheck(Definition.of(dataset), log, request -> {}).refresh();
            },
            DatasetException.class);
  }

  @Test
  void anOutcome() {
    Damage.to(
            """
            {"id":"eod-1","status":"OK","duplicate":false,"segment":0,"parts":1,"token":"0:42",
            "position":"0:41","time":"2026-01-05T18:00:00Z","tables":{"T":{"written":1,"deleted":0}},
            "sources":[{"topic":"t","file":"a.csv","read":1,"loaded":1,"rejected":0,"filtered":0,
            "superseded":0,"notes":["x"]}],"steps":[{"kind":"topic","name":"t","millis":1}],
            "errors":[{"code":"BAD_ROW","message":"m","line":2}],"omitted":{"sources":1,"errors":1},
            "command":{"operation":"LOAD","topics":["t"],"scope":{"Day":["a",1],"Pv":{"lt":9}}},
            "diff":{"T":{"inserted":1,"updated":0,"removed":0,"unchanged":0}}}""")
        .isReadOrRefused(
            bytes -> OutcomeJson.write(OutcomeJson.read(bytes)), IllegalArgumentException.class);
  }

  @Test
  void theLastRecordOfAChangeFeed() {
    String record =
        """
        {"transaction":{"id":"0/0/7","total_order":2},"source":{"sequence":9}}""";
    assertThat(FeedMark.of(record.getBytes(UTF_8))).isPresent();
    Damage.to(record).isSurvivedBy(FeedMark::of);
  }

  @Test
  void aProjectionsStoredToken() {
    byte[] token =
        BinaryFields.encode(
            out -> {
              out.writeByte(1);
              BinaryFields.writeIdentity(out, node.journal.identity());
              BinaryFields.writeText(out, "ROWS");
              out.write(new byte[9 * Long.BYTES]);
            });
    Damage.to(token).isReadOrRefused(StoredToken::decode, JournalException.class);
  }

  @Test
  void aSnapshotsManifestUnderAValidChecksum() throws IOException {
    SnapshotRepository repository = node.loader().stores().repository(0).orElseThrow();
    Path manifest = repository.contents().snapshots().getFirst().folder().resolve("manifest");
    String sound = Files.readString(manifest);
    Damage.to(sound.substring(0, sound.lastIndexOf("checksum ")))
        .copies(300)
        .isReadOrRefused(
            bytes -> {
              Files.write(manifest, bytes);
              Files.writeString(
                  manifest, "checksum " + Sha256.hex(bytes) + "\n", StandardOpenOption.APPEND);
              SnapshotRepository.Contents contents = repository.contents();
              if (contents.snapshots().isEmpty()) {
                throw new SnapshotException(contents.unusable().getFirst().reason());
              }
              contents.snapshots().getFirst().read(piece -> {});
            },
            SnapshotException.class);
  }

  @Test
  void theItemsOfASnapshot() {
    ByteArrayOutputStream items = new ByteArrayOutputStream();
    try (SegmentView view = node.loader().view(0, Duration.ZERO)) {
      StoreExport.write(view.snapshot(), items::writeBytes);
    }
    StoreLimits inOneBatch = new StoreLimits(0, 0, 0, 1 << 30, 0, 0);
    try (Stores stores = new Stores(folder, inOneBatch, Runnable::run);
        StoreImport store = new StoreImport(stores, folder.resolve("store"))) {
      Damage.to(items.toByteArray()).isReadOrRefused(store::add, StoreException.class);
    }
  }

  @Test
  void anotherNodesQuestionsAndTheirAnswers() {
    try (SegmentView view = node.loader().view(0, Duration.ZERO)) {
      UnaryOperator<byte[]> serve =
          bytes ->
              SegmentQuery.serve(
                  bytes, view.snapshot(), view.catalog(), (task, tables, rows) -> Optional.empty());
      List<byte[]> questions = new ArrayList<>();
      readThrough(
          view,
          question -> {
            questions.add(question);
            return serve.apply(question);
          });
      assertThat(questions).hasSizeGreaterThan(3);

      for (byte[] question : questions) {
        Damage.to(question)
            .isReadOrRefused(
                bytes -> assertThat(serve.apply(bytes)).isNotEmpty(),
                JournalException.class,
                IllegalArgumentException.class);
      }
      for (SegmentQuery<?> question :
          List.of(new AnswerQuery("first"), new HistoryQuery(9), new PartitionsQuery(0))) {
        Damage.to(serve.apply(BinaryFields.encode(out -> question.write(out, view.catalog()))))
            .copies(300)
            .isReadOrRefused(
                answer -> distant(view, asked -> answer).ask(question), JournalException.class);
      }
    }
  }

  @Test
  void noAnswerLiesBeforeTheLowestNumber() {
    try (SegmentView view = node.loader().view(0, Duration.ZERO)) {
      assertThat(view.ask(new HistoryQuery(Long.MIN_VALUE)).items()).isEmpty();
    }
  }

  @Test
  void aConditionTooDeepToSendIsTestedByTheNodeThatAsks() {
    Condition deep = Condition.in("Id", List.of(1));
    for (int depth = 0; depth < 200; depth++) {
      deep = deep.negate().and(Condition.isNull("Id").negate());
    }
    try (SegmentView view = node.loader().view(0, Duration.ZERO);
        Reading reading =
            node.loader()
                .read(
                    segment ->
                        distant(
                            view,
                            q ->
                                SegmentQuery.serve(
                                    q,
                                    view.snapshot(),
                                    view.catalog(),
                                    (task, tables, rows) -> Optional.empty())),
                    Duration.ZERO)) {
      assertThat(reading.query("Things").where(deep).list())
          .map(row -> row.get("Id"))
          .containsExactly(1);
    }
  }

  @Test
  void whatNodesTellTheirGroup() {
    Peer peer = new Peer("id", "name", URI.create("http://localhost:8470"));
    GroupMember member =
        new GroupMember(peer, GroupMember.Willingness.READY, 1, 2, List.of(CopyState.CLAIMED));
    SegmentAssignment assignment = new SegmentAssignment("id", null, false, List.of("other"));
    Damage.to(GroupCodec.encode(new Placement(List.of(member), List.of(assignment))))
        .isReadOrRefused(
            GroupCodec::placement, JournalException.class, IllegalStateException.class);
  }

  /** Asks every kind of question, with a value of every type. */
  private static void readThrough(SegmentView view, UnaryOperator<byte[]> wire) {
    Condition condition = Condition.isNull("Words").negate();
    for (String column : FormatFixture.EVERY_TYPE.columns().stream().sorted().toList()) {
      if (!column.equals("Day")) {
        condition =
            condition.and(Condition.in(column, List.of(FormatFixture.EVERY_TYPE.get(column))));
      }
    }
    try (Reading reading = node.loader().read(segment -> distant(view, wire), Duration.ZERO)) {
      assertThat(reading.query("Things").where(condition).list()).hasSize(1);
      assertThat(reading.find("Things", MON, 1)).isPresent();
      assertThat(reading.outcome("first")).isPresent();
    }
    distant(view, wire).ask(new HistoryQuery(9));
  }

  private static SegmentCopy distant(SegmentView view, UnaryOperator<byte[]> wire) {
    return new RemoteSegmentCopy(
        view.catalog(),
        Staleness.NONE,
        new RemoteSegmentCopy.Link() {
          @Override
          public byte[] ask(byte[] question) {
            return wire.apply(question);
          }

          @Override
          public void close() {}
        });
  }

  /** Reads a commit to its last row, with other bytes for one of its records. */
  private void read(List<JournalRecord> commit, int index, byte[] bytes) {
    List<JournalRecord> records = new ArrayList<>(commit);
    records.set(index, new JournalRecord(commit.get(index).offset(), bytes));
    CommitReader reader =
        new CommitReader(records.iterator(), CommitBoundary.before(commit.getFirst()));
    MemoryBudget memory = new MemoryBudget(1 << 20);
    try (Scratch scratch = new Scratch(folder.resolve("scratch"), memory, memory)) {
      for (Change change : reader.next(scratch).changes()) {
        if (change instanceof Change.Write write) {
          write.entries().all().forEach(entry -> {});
        }
      }
    }
  }

  private static byte[] sealed(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return ByteBuffer.allocate(bytes.length + CHECKSUM_BYTES)
        .put(bytes)
        .putInt((int) checksum.getValue())
        .array();
  }
}
