package dev.loadline.app.internal.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.node.runtime.Owners;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.worker.Progress;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.cluster.Peer;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads on a node that believes itself the owner, whatever has happened to the journal. */
class FreshnessTest {

  private static final Peer SELF = new Peer("a", "first", null);
  private static final Dataset DATASET =
      Dataset.named("shop")
          .addTable(Table.named("Items").column("Id", ColumnType.INT).key("Id").build())
          .addTopic(Topic.named("items", Source.inline()).into("Items").build())
          .build();

  private final MemoryJournal journal = new MemoryJournal("journal");
  private final MemoryCommands commands = new MemoryCommands("commands");
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
  private final LoaderPorts ports =
      new LoaderPorts(commands, journal, Instant::now, threads, threads);
  private final List<Loader> loaders = new ArrayList<>();
  private Supplier<CompletableFuture<List<Long>>> kafka = () -> endsAt(journalEnd());
  private Instant time = Instant.EPOCH;
  @TempDir Path folder;
  private Loader node;
  private CopySearch.Places places;

  @BeforeEach
  void loadOneRow() {
    node = open();
    Owners owners = new AlwaysMine();
    places =
        new CopySearch.Places(
            owners,
            new OwnCopies(node, segment -> Optional.empty(), owners, ports),
            new Peers(journal.identity()),
            () -> kafka.get());
    load(node, 1);
  }

  @AfterEach
  void close() {
    loaders.forEach(Loader::close);
    threads.shutdownNow();
  }

  @Test
  void anExOwnerThatHasNotNoticedServesNoCurrentRead() {
    assertThat(count(new Freshness.Current())).isEqualTo(1);

    load(open(), 2);

    assertThatThrownBy(() -> count(new Freshness.Current()))
        .isInstanceOf(SegmentUnavailableException.class)
        .hasMessage(
            "Segment 0 cannot be read: its owner, first, is still committing or recovering, has stopped, or has been replaced, after 0s. See loadline status.");
    assertThatThrownBy(() -> count(after("0:2"))).isInstanceOf(SegmentUnavailableException.class);
    assertThat(count(after("0:1"))).isEqualTo(1);
    assertThat(count(new Freshness.Stale())).isEqualTo(1);
  }

  @Test
  void abortedRecordsAtTheJournalsEndHoldUpNoReadAndHideNoLaterCommit() {
    kafka = () -> endsAt(journalEnd() + 5);
    assertThat(count(new Freshness.Current(), Duration.ofMinutes(1))).isEqualTo(1);

    load(open(), 2);

    assertThatThrownBy(() -> count(new Freshness.Current()))
        .isInstanceOf(SegmentUnavailableException.class);
  }

  @Test
  void aTokenThatTheSegmentHasNotStoredGivesCurrentRows() {
    assertThat(count(after("0:9"))).isEqualTo(1);
  }

  @Test
  void onlyACurrentReadNeedsKafka() {
    kafka = () -> CompletableFuture.failedFuture(new IllegalStateException("It is down."));

    assertThatThrownBy(() -> count(new Freshness.Current()))
        .hasMessageContaining("Kafka does not say where the journal ends");
    assertThat(count(after("0:1"))).isEqualTo(1);
    assertThat(count(new Freshness.Stale())).isEqualTo(1);
  }

  @Test
  void aSnapshotThatIsHeldForAnotherNodeIsReleasedOnceIdle() {
    HeldSnapshots held = new HeldSnapshots(() -> time, (task, tables, rows) -> Optional.empty());
    SegmentView old = view();
    String id = held.hold(old);
    time = time.plus(HeldSnapshots.IDLE_LIMIT);
    SegmentView young = view();
    held.hold(young);
    time = time.plusSeconds(1);

    held.releaseIdle();

    assertThatThrownBy(() -> old.snapshot().partitions(0)).hasMessageContaining("closed");
    assertThatThrownBy(() -> held.answer(id, new byte[0])).hasMessageContaining("has gone");
    assertThat(young.snapshot().partitions(0)).hasSize(1);
  }

  @Test
  void onlySoManySnapshotsAreHeld() {
    HeldSnapshots held = new HeldSnapshots(() -> time, (task, tables, rows) -> Optional.empty());
    String first = held.hold(view());
    for (int i = 1; i < HeldSnapshots.MOST; i++) {
      held.hold(view());
    }

    assertThatThrownBy(() -> held.hold(view())).hasMessageContaining("which is the limit");
    held.release(first);
    assertThat(held.hold(view())).isNotEqualTo(first);
  }

  private SegmentView view() {
    return node.view(0, Duration.ZERO);
  }

  private Loader open() {
    loaders.add(Loader.open(DATASET, ports, folder.resolve("node" + loaders.size()), Set.of()));
    return loaders.getLast();
  }

  private void load(Loader loader, int id) {
    commands.send(CommandJson.write(Command.load("items").rows(Row.of("Id", id)).build()));
    Progress progress = Progress.BUSY;
    while (progress == Progress.BUSY) {
      progress = loader.workers().getFirst().step();
    }
  }

  private long count(Freshness freshness) {
    return count(freshness, Duration.ZERO);
  }

  private long count(Freshness freshness, Duration patience) {
    try (Reading reading = node.read(new CopySearch(places, freshness, patience)::open, patience)) {
      return reading.query("Items").count();
    }
  }

  private long journalEnd() {
    return journal.records(0).getLast().offset() + 1;
  }

  private static CompletableFuture<List<Long>> endsAt(long offset) {
    return CompletableFuture.completedFuture(List.of(offset));
  }

  private static Freshness after(String token) {
    return new Freshness.After(StreamToken.parse(token));
  }

  private static final class AlwaysMine implements Owners {

    @Override
    public Peer self() {
      return SELF;
    }

    @Override
    public List<Peer> nodes() {
      return List.of(SELF);
    }

    @Override
    public Optional<Peer> owner(int segment) {
      return Optional.of(SELF);
    }

    @Override
    public List<Peer> standbys(int segment) {
      return List.of();
    }
  }
}
