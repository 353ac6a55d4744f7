package dev.loadline.app.internal.watch;

import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.Service;
import dev.loadline.app.internal.node.runtime.ServiceContext;
import dev.loadline.app.internal.reads.Reads;
import dev.loadline.connectors.internal.watch.DueRunner;
import dev.loadline.connectors.internal.watch.RetentionRunner;
import dev.loadline.connectors.internal.watch.WatchHost;
import dev.loadline.connectors.internal.watch.WatchStatus;
import dev.loadline.connectors.internal.watch.Watcher;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.FollowerStatus;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.watch.plan.DuePlan;
import dev.loadline.processor.internal.watch.plan.RetentionPlan;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Runs the dataset's watches, retention rules, dues and followers, unless the node is there for one
 * call only.
 */
public final class Watches implements Service {
  private static final Duration TURN = Duration.ofMillis(500);
  private static final int TURNS_BETWEEN_DUE_CHECKS = 4;

  private final WatchHost host;
  private final NodeClock clock;
  private final List<WatchPlan> plans;
  private final List<DueRunner> dues;
  private final Followers followers;
  private final List<WatchThread> threads = new ArrayList<>();
  private final List<LoopThread> loops = new ArrayList<>();

  public Watches(ServiceContext serviceContext, Reads reads) {
    Definition dataset = Definition.of(serviceContext.settings().dataset());
    host = new NodeHost(serviceContext, reads);
    clock = serviceContext.ports().clock();
    plans = dataset.watches().values().stream().map(one -> new WatchPlan(dataset, one)).toList();
    dues = DuePlan.of(dataset).stream().map(plan -> new DueRunner(plan, host, clock)).toList();
    followers = new Followers(dataset, serviceContext.ports(), host);
    if (serviceContext.settings().lifetime() == Lifetime.TEMPORARY) {
      return;
    }
    for (WatchPlan plan : plans) {
      WatchThread thread = new WatchThread(plan, host, clock);
      threads.add(thread);
      loops.add(thread.loop);
      new WatchMeters(plan.watch().name(), thread, clock).showIn(serviceContext.meters());
    }
    dataset.retentions().values().forEach(rule -> retain(new RetentionPlan(dataset, rule)));
    dues.forEach(due -> expect(due, serviceContext.meters()));
    loops.addAll(followers.start(serviceContext.meters()));
  }

  /** For the segments that this node owns. A temporary node looks through the folders for it. */
  public List<WatchStatus> statuses() {
    if (loops.isEmpty()) {
      dues.forEach(DueRunner::look);
    }
    return Stream.of(
            (loops.isEmpty() ? followers.survey().stream() : followers.statuses())
                .map(WatchStatus::of),
            threads.isEmpty()
                ? plans.stream().flatMap(plan -> Watcher.survey(plan, host, clock).stream())
                : threads.stream().flatMap(thread -> thread.statuses().stream()),
            dues.stream().flatMap(due -> due.statuses().stream()))
        .flatMap(each -> each)
        .toList();
  }

  @Override
  public List<String> troubles() {
    return Stream.of(
            threads.stream().flatMap(thread -> thread.troubles().stream()),
            followers
                .statuses()
                .filter(
                    status -> !loops.isEmpty() && status.state() == FollowerStatus.State.STOPPED)
                .map(status -> "Topic " + status.topic() + ": " + status.detail()),
            loops.stream().flatMap(loop -> loop.trouble().stream()))
        .flatMap(each -> each)
        .toList();
  }

  @Override
  public void close() {
    loops.forEach(LoopThread::requestStop);
    loops.forEach(LoopThread::awaitEnd);
  }

  private void expect(DueRunner due, MeterRegistry meters) {
    Gauge.builder("loadline.overdue.days", () -> due.statuses().size())
        .tag("name", due.name())
        .register(meters);
    AtomicInteger turns = new AtomicInteger();
    LoopThread.Turn turn =
        () -> {
          if (turns.getAndIncrement() % TURNS_BETWEEN_DUE_CHECKS == 0) {
            due.step();
          }
          Thread.sleep(TURN);
        };
    loops.add(new LoopThread("The due of " + due.name(), turn, () -> {}));
  }

  private void retain(RetentionPlan plan) {
    RetentionRunner retentionRunner = new RetentionRunner(plan, host, clock);
    LoopThread.Turn turn =
        () -> {
          retentionRunner.step();
          Thread.sleep(TURN);
        };
    loops.add(new LoopThread("Retention " + plan.rule().name(), turn, () -> {}));
  }
}
