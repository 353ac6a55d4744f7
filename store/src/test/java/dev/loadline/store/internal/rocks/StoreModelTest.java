package dev.loadline.store.internal.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.rocks.PathsTaken.Way;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.type.SchemaEdits;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random histories against a naive model. {@code -Dhistories=500} searches longer. */
@Timeout(300)
class StoreModelTest {
  private static final int HISTORIES = Integer.getInteger("histories", 7);
  private static final int OPERATIONS = 30;

  @TempDir Path root;
  private final PathsTaken paths = new PathsTaken();

  @Test
  void agreesWithTheModelInMemory() {
    run(StoreFixture.ROOMY, 0);
    assertThat(paths.ways).containsExactlyInAnyOrder(Way.DELTAS, Way.FOLD, Way.CACHE_HIT);
  }

  @Test
  void agreesWithTheModelWhenEveryLimitIsReached() {
    run(new StoreLimits(0, 1000, 40_000, 1000, 4000, 6), 1_000_000);
    assertThat(paths.ways).containsExactlyInAnyOrder(Way.values());
  }

  private void run(StoreLimits limits, int firstSeed) {
    for (int seed = firstSeed; seed < firstSeed + HISTORIES; seed++) {
      try (History history =
          new History(new Random(31L * seed * seed + seed), limits, root.resolve("seed" + seed))) {
        for (int i = 0; i < OPERATIONS; i++) {
          history.step();
        }
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("The history with seed " + seed + " failed.", e);
      }
    }
  }

  private final class History implements AutoCloseable {
    private final Random random;
    private final Path folder;
    private final Stores stores;
    private final List<RandomTable> sources;
    private final List<ModelTable> models = new ArrayList<>();
    private final List<Runnable> oldSnapshotChecks = new ArrayList<>();
    private Catalog catalog;
    private Store store;
    private long openings = 1;

    History(Random random, StoreLimits limits, Path folder) {
      this.random = random;
      this.folder = folder;
      stores = new Stores(StoreFixture.NATIVE_FOLDER, limits, Runnable::run);
      store = stores.open(folder);
      paths.watch(folder);
      sources = List.of(new RandomTable("A", random), new RandomTable("B", random));
      sources.forEach(source -> models.add(new ModelTable(source.table())));
      catalog = Catalog.EMPTY.evolve(tables(), 1);
    }

    void step() {
      int table = random.nextInt(sources.size());
      switch (random.nextInt(15)) {
        case 0 -> reopen();
        case 1 -> addColumn(table);
        case 2, 3 -> keepSnapshot(table);
        default -> operate(table);
      }
      try (Snapshot now = store.snapshot()) {
        for (int id = 0; id < sources.size(); id++) {
          new QueryCheck(sources.get(id), random)
              .agree(new ViewTables(catalog, now), models.get(id));
        }
        paths.probe(stores.blockCache, openings, now, table);
      }
    }

    private void operate(int table) {
      try (Snapshot before = store.snapshot();
          Scratch scratch = store.scratch()) {
        var writes =
            new RandomTransaction(
                new StoreTransaction(catalog, before, scratch),
                sources.get(table),
                models.get(table),
                random,
                paths);
        List<Change> changes = writes.operate();
        paths.note(Way.SCRATCH_FILE, paths.scratchBytes() > 0);
        try (StagedWrite write = store.stage(catalog, changes)) {
          paths.note(Way.INGESTION, store.firstStoredFrom(committedGenerations(before)) >= 0);
          if (random.nextInt(8) > 0) {
            write.commit(List.of());
            models.set(table, writes.model());
          }
        }
        try (Snapshot after = store.snapshot()) {
          paths.committed(changes, before, after);
        }
      }
    }

    private long committedGenerations(Snapshot snapshot) {
      return Keys.generationIn(snapshot.get(RocksHandles.Family.DEFAULT, Keys.nextGeneration()));
    }

    private void addColumn(int table) {
      sources.get(table).addColumn();
      models.set(table, models.get(table).as(sources.get(table).table()));
      assertThat(catalog.conflictsWith(tables(), SchemaEdits.NONE)).isEmpty();
      catalog = catalog.evolve(tables(), catalog.schemaVersion() + 1);
    }

    private void keepSnapshot(int table) {
      ViewTables then = new ViewTables(catalog, store.snapshot());
      ModelTable model = models.get(table);
      oldSnapshotChecks.add(() -> new QueryCheck(sources.get(table), random).agree(then, model));
    }

    private void reopen() {
      oldSnapshotChecks.forEach(Runnable::run);
      oldSnapshotChecks.clear();
      store.close();
      store = stores.open(folder);
      openings++;
    }

    private List<Table> tables() {
      return models.stream().map(model -> model.table).toList();
    }

    @Override
    public void close() {
      try (stores;
          Store last = store) {
        oldSnapshotChecks.forEach(Runnable::run);
      }
      assertThat(folder.resolve("scratch")).isEmptyDirectory();
      assertThat(stores.blockMemory.tryReserve(stores.limits.blockBytes())).isTrue();
      assertThat(stores.sortMemory.tryReserve(stores.limits.sortBytes())).isTrue();
    }
  }
}
