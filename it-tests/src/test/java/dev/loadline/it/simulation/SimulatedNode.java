package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.connectors.internal.watch.Watcher;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.cluster.version.RollbackPolicy;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.maintenance.Snapshotter;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.Monitor;
import dev.loadline.processor.internal.projection.FeedPorts;
import dev.loadline.processor.internal.projection.ScratchPool;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.store.internal.parallel.PoolTask;
import dev.loadline.store.internal.rocks.StoreLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A process with a data folder: a real loader on real stores, which can die at any point. */
final class SimulatedNode {

  /**
   * Runs each task on the one thread, so that no run depends on the timing of threads: a commit
   * when the scheduler picks it, and any other at once.
   */
  private final class CallersThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      if (task instanceof PoolTask<?> commit) {
        around.stage().runLater(commit);
      } else {
        task.run();
      }
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }

  private final SimulationContext around;
  private final World world;
  private final Path folder;
  private final StoreLimits limits;
  private final Map<Integer, Long> tokensAtPowerCut = new TreeMap<>();
  private List<SimulatedSegment> seats = List.of();
  private @Nullable Loader loader;
  private @Nullable Watcher watcher;
  private @Nullable SimulatedFault death;

  SimulatedNode(SimulationContext around, Path folder) {
    this.around = around;
    this.world = around.world();
    this.folder = folder;
    limits =
        new StoreLimits(
            1 << 20, roomOrNone(3), roomOrNone(3), roomOrNone(8), roomOrNone(5), roomOrNone(2));
  }

  boolean isAlive() {
    return loader != null;
  }

  /** One for each segment, while it is alive. */
  List<SimulatedSegment> seats() {
    return seats;
  }

  void cancel(StreamPosition position) {
    loader.cancel(position, world.allSegments());
  }

  void refresh() {
    loader.versionCheck().refresh();
  }

  void stepWatch() {
    while (watcher != null && isAlive() && watcher.step()) {}
  }

  /** Starts on what the last crash has left, with no role in any segment. */
  void start() {
    stop();
    world.trace.note(this + " starts");
    if (death == SimulatedFault.POWER_CUT) {
      Disks.loseUnsyncedWrites(folder, world.random);
    } else if (death == SimulatedFault.DISK_LOST) {
      Disks.wipe(folder);
    }
    CommandStream commands = new FaultyCommands(world, around.stage());
    LoaderPorts ports =
        new LoaderPorts(
            commands, around.journal(), world::now, new CallersThread(), around.alarms());
    Dataset dataset = around.dataset().get();
    loader =
        Loader.open(
            dataset,
            ports.withMonitor(foldPoint()),
            folder,
            Set.of(),
            limits,
            RollbackPolicy.NEVER);
    watcher = world.hasWatch ? around.deliveries().watcherOn(dataset, loader) : null;
    FeedPorts feed =
        new FeedPorts(
            loader,
            commands,
            around.journal(),
            around.replicas(),
            new ScratchPool(folder.resolve("feed"), 1 << 24),
            world::now);
    seats =
        IntStream.range(0, world.segments)
            .mapToObj(
                segment ->
                    new SimulatedSegment(
                        around,
                        this,
                        feed,
                        segment,
                        oldestNeeded ->
                            new Snapshotter(
                                Definition.of(dataset).snapshots(),
                                feed.loader(),
                                ports,
                                oldestNeeded,
                                segment)))
            .toList();
    tokensAtPowerCut.forEach(
        (segment, before) -> {
          if (seats.get(segment).checkColdStore() < before) {
            world.trace.met("a store lost commits");
          }
        });
    tokensAtPowerCut.clear();
  }

  /**
   * Closes the stores under the workers. RocksDB flushes nothing when it is closed, so its files
   * are as a kill leaves them.
   */
  void crash(SimulatedFault how) {
    if (how == SimulatedFault.POWER_CUT) {
      seats.forEach(
          seat -> seat.token().ifPresent(token -> tokensAtPowerCut.put(seat.segment(), token)));
    }
    death = how;
    Optional.ofNullable(watcher).ifPresent(Watcher::close);
    loader.close();
    loader = null;
  }

  /** Kills it, and has its workers free what they hold. No port lets them do more than that. */
  void stop() {
    if (isAlive()) {
      crash(SimulatedFault.KILL);
    }
    seats.forEach(seat -> seat.become(SimulatedSegment.Role.NONE));
    seats = List.of();
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }

  /** With no room, the store takes its slower ways: spilling, staged files and rewrites. */
  private long roomOrNone(int oneIn) {
    return world.oneIn(oneIn) ? 0 : 1 << 20;
  }

  private Monitor foldPoint() {
    return new Monitor() {
      @Override
      public void claimed(int segment) {}

      @Override
      public void committed(int segment, List<Outcome> outcomes, Duration took) {
        around.stage().reach(FaultPoint.AFTER_FOLD);
      }
    };
  }
}
