package dev.loadline.processor.internal.loader;

import static dev.loadline.processor.rules.Trading.MON;
import static dev.loadline.processor.rules.Trading.TUE;

import dev.loadline.processor.internal.sharing.Member;
import dev.loadline.processor.internal.sharing.Seat;
import dev.loadline.store.internal.rocks.Stores;
import java.net.URI;

/** The binary forms, as a real node writes them. */
class DamagedBytesTest extends OnSteppedNode {

  private static final int CHECKSUM_BYTES = 4;

  @TempDir Path folder;

  @BeforeEach
  void loadAndUnload() {
    node.start(Trading.trading(Trading.tradesTable().publishChanges()));
    node.run(load(trade(MON, "a"), trade(MON, "b"), trade(TUE, "c")).id("first"));
    node.run(Command.replace("trades").scope("Day", MON).rows(trade(MON, "a", "FX", 2)));
    node.run(Command.unload("trades").scope("Book", "FX"));
  }

  @Test
  void anyChangeToAJournalRecordIsRefused() {
    List<JournalRecord> sound = node.journal.real.records(0);
    byte[] last = sound.getLast().bytes();

    Damage.toBytes()
        .isReadOrRefused(
            last,
            bytes -> {
              readCommits(replaced(sound, sound.size() - 1, bytes));
              assertThat(bytes).isEqualTo(last);
            },
            JournalException.class);
  }

  /** The schema, the replace, and the commit record after it. */
  @ParameterizedTest
  @ValueSource(ints = {0, 4, 5})
  void aJournalRecordThatIsDamagedUnderAValidChecksum(int index) {
    List<JournalRecord> sound = node.journal.real.records(0).subList(0, (index | 1) + 1);
    byte[] record = sound.get(index).bytes();
    byte[] unsealed = Arrays.copyOf(record, record.length - CHECKSUM_BYTES);

    Damage.toBytes()
        .isReadOrRefused(
            unsealed,
            bytes -> readCommits(replaced(sound, index, sealed(bytes))),
            JournalException.class,
            StoreException.class);
    Damage.toBytes()
        .isReadOrRefused(
            unsealed,
            bytes -> Boundary.before(new JournalRecord(0, sealed(bytes))),
            JournalException.class);
  }

  @Test
  void aProjectionsStoredToken() {
    MemoryTokenStore tokens = new MemoryTokenStore();
    SteppedFeed feed = new SteppedFeed(node, tokens, Projection.of(new FeedCopy()), 1 << 20);
    feed.flush();
    feed.workers.forEach(ProjectionWorker::release);

    Damage.toBytes()
        .isReadOrRefused(
            tokens.claim("copy", 0).stored().orElseThrow(),
            StoredToken::decode,
            JournalException.class);
  }

  @Test
  void theItemsOfASnapshot() {
    ByteArrayOutputStream items = new ByteArrayOutputStream();
    try (SegmentView view = node.loader.view(0, Duration.ZERO)) {
      StoreExport.write(view.snapshot(), items::writeBytes);
    }
    StoreLimits inOneBatch = new StoreLimits(0, 0, 0, 1 << 30, 0, 0);

    try (Stores stores = new Stores(folder, inOneBatch, Runnable::run);
        StoreImport store = new StoreImport(stores, folder.resolve("store"))) {
      Damage.toBytes().isReadOrRefused(items.toByteArray(), store::add, StoreException.class);
    }
  }

  @Test
  void anotherNodesQuestionAndItsAnswer() {
    Condition condition =
        Condition.in("Book", List.of("EQ", "FX")).and(Condition.in("Pv", List.of(9.0)).negate());
    try (SegmentView view = node.loader.view(0, Duration.ZERO)) {
      UnaryOperator<byte[]> serve =
          question -> Question.serve(question, view.snapshot(), view.catalog());
      List<byte[]> questions = new ArrayList<>();
      SegmentCopy copy =
          distant(
              view,
              question -> {
                questions.add(question);
                return serve.apply(question);
              });
      try (Reading reading = node.loader.read(segment -> copy)) {
        assertThat(reading.query("Trades").where(condition).list()).hasSize(1);
      }

      Damage.toBytes()
          .isReadOrRefused(
              questions.getLast(),
              serve::apply,
              JournalException.class,
              IllegalArgumentException.class);
      for (Question<?> question : List.of(new AnswerTo("first"), new ExcerptBefore(3))) {
        Damage.toBytes()
            .isReadOrRefused(
                serve.apply(Fields.encode(out -> question.write(out, view.catalog()))),
                answer -> distant(view, asked -> answer).ask(question),
                JournalException.class);
      }
    }
  }

  @Test
  void whatNodesTellTheirGroup() {
    Member member =
        new Member(
            new Peer("id", "name", URI.create("http://node:8080")),
            Member.Willingness.READY,
            1,
            2,
            List.of(Hold.CLAIMED));

    Damage.toBytes()
        .isReadOrRefused(
            GroupCodec.encode(
                new Placement(
                    List.of(member), List.of(new Seat("id", null, false, List.of("other"))))),
            GroupCodec::placement,
            JournalException.class,
            IllegalStateException.class);
  }

  private static SegmentCopy distant(SegmentView view, UnaryOperator<byte[]> wire) {
    return new DistantCopy(
        view.catalog(),
        new DistantCopy.Link() {
          @Override
          public byte[] ask(byte[] question) {
            return wire.apply(question);
          }

          @Override
          public void close() {}
        });
  }

  private void readCommits(List<JournalRecord> records) {
    MemoryBudget memory = new MemoryBudget(1 << 20);
    try (Scratch scratch = new Scratch(folder.resolve("scratch"), memory, memory)) {
      for (CommitReader commits = new CommitReader(records.iterator(), Place.START);
          commits.hasNext(); ) {
        for (Change change : commits.next(scratch).changes()) {
          if (change instanceof Change.Write write) {
            write.entries().all().forEach(entry -> {});
          }
        }
      }
    }
  }

  private static List<JournalRecord> replaced(
      List<JournalRecord> records, int index, byte[] bytes) {
    List<JournalRecord> copy = new ArrayList<>(records);
    copy.set(index, new JournalRecord(records.get(index).offset(), bytes));
    return copy;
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
