package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.processor.internal.watch.plan.RetentionPlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/**
 * One retention rule on one node. It goes through a segment when the node gains it, and when a day
 * begins. One thread steps it.
 */
public final class RetentionRunner {
  private static final Duration RETRY = Duration.ofHours(1);

  private record Round(LocalDate horizon, Instant began, List<CompletableFuture<Outcome>> unloads) {
    boolean hasFailed() {
      return unloads.stream()
          .filter(Future::isDone)
          .anyMatch(one -> one.state() != Future.State.SUCCESS || one.resultNow().failed());
    }
  }

  private final RetentionPlan plan;
  private final WatchHost host;
  private final NodeClock clock;
  private final Map<Integer, Round> rounds = new HashMap<>();

  public RetentionRunner(RetentionPlan plan, WatchHost host, NodeClock clock) {
    this.plan = plan;
    this.host = host;
    this.clock = clock;
  }

  public void step() {
    // A rule's keep may read the machine's clock itself.
    if (clock.fault().isPresent()) {
      return;
    }
    Instant now = clock.instant();
    LocalDate horizon = plan.horizon(clock.trusted());
    for (int segment = 0; segment < plan.segments(); segment++) {
      Round last = rounds.get(segment);
      if (!host.owns(segment)) {
        rounds.remove(segment);
      } else if (last == null
          || !last.horizon.equals(horizon)
          || (!now.isBefore(last.began.plus(RETRY)) && last.hasFailed())) {
        begin(segment, horizon, now);
      }
    }
  }

  private void begin(int segment, LocalDate horizon, Instant now) {
    NavigableSet<LocalDate> own =
        host.read(segment, tables -> plan.datesIn(tables, segment)).orElse(null);
    if (own == null) {
      return;
    }
    if (own.headSet(horizon).isEmpty()) {
      rounds.put(segment, new Round(horizon, now, List.of()));
      return;
    }
    Optional<NavigableSet<LocalDate>> held =
        plan.rule().keepsMonthEnds() ? host.readAll(plan::datesIn) : Optional.of(own);
    Optional<List<String>> seals = host.seals();
    if (held.isEmpty() || seals.isEmpty()) {
      return;
    }
    Set<String> sealed = Set.copyOf(seals.get());
    Map<Boolean, List<LocalDate>> byKeeping =
        own.headSet(plan.firstUnsettled(horizon)).stream()
            .filter(date -> !sealed.contains(Seal.nameOf(plan.rule().column(), date)))
            .collect(Collectors.partitioningBy(date -> plan.keeps(date, held.get())));
    WatchParameters keeping = WatchParameters.keeping(Objects.requireNonNull(byKeeping.get(true)));
    List<CompletableFuture<Outcome>> unloads =
        Objects.requireNonNull(byKeeping.get(false)).stream()
            .filter(horizon::isAfter)
            .map(date -> host.send(plan.unload(date, horizon), keeping))
            .toList();
    rounds.put(segment, new Round(horizon, now, unloads));
  }
}
