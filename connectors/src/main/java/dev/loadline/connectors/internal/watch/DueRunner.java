package dev.loadline.connectors.internal.watch;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.port.NodeClock;
import dev.loadline.processor.internal.watch.ledger.LoadedDays;
import dev.loadline.processor.internal.watch.plan.DuePlan;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One {@code due} on one node. One thread steps it, and any may ask what is overdue. */
public final class DueRunner {

  private record Overdue(LocalDate day, int segment, List<String> lacks, boolean isReported) {}

  private final DuePlan plan;
  private final WatchHost host;
  private final NodeClock clock;
  private final Map<LocalDate, CompletableFuture<Outcome>> reports = new HashMap<>();
  private volatile List<Overdue> overdue = List.of();

  public DueRunner(DuePlan plan, WatchHost host, NodeClock clock) {
    this.plan = plan;
    this.host = host;
    this.clock = clock;
  }

  public String name() {
    return plan.name();
  }

  /** Finds the overdue days of the node's segments, and reports those that are news. */
  public void step() {
    look();
    reports.values().removeIf(CompletableFuture::isCompletedExceptionally);
    for (Overdue one : overdue) {
      if (!one.isReported) {
        reports.computeIfAbsent(
            one.day, day -> host.send(plan.report(day), WatchParameters.lacking(one.lacks)));
      }
    }
  }

  /** It sends nothing. */
  public void look() {
    List<LocalDate> days = plan.daysDue(clock.trusted());
    Map<Topic, LocalDate> firstDays =
        plan.topics().stream().collect(Collectors.toMap(topic -> topic, this::firstDayOf));
    List<Overdue> found = new ArrayList<>();
    for (LocalDate day : days.reversed()) {
      if (host.owns(plan.segmentOf(day))) {
        found.addAll(
            check(day, day.equals(days.getFirst()), firstDays)
                .orElseGet(() -> overdue.stream().filter(last -> last.day.equals(day)).toList()));
      }
    }
    overdue = found;
  }

  public List<WatchStatus> statuses() {
    return overdue.stream()
        .map(
            one ->
                new WatchStatus(
                    plan.name(),
                    one.segment,
                    plan.key() + "=" + one.day,
                    WatchStatus.State.OVERDUE,
                    0,
                    null,
                    null,
                    String.join(" ", one.lacks)))
        .toList();
  }

  /** The earliest that the node's segments have loaded, or else the last of all dates. */
  private LocalDate firstDayOf(Topic topic) {
    return IntStream.range(0, plan.segments())
        .filter(host::owns)
        .mapToObj(
            segment -> host.read(segment, tables -> new LoadedDays(tables, topic.name()).first()))
        .flatMap(read -> read.flatMap(first -> first).stream())
        .min(Comparator.naturalOrder())
        .orElse(LocalDate.MAX);
  }

  /**
   * The day if it is overdue; empty if its segment cannot be read just now. Days from before the
   * first load or report were never expected.
   */
  private Optional<List<Overdue>> check(
      LocalDate day, boolean isNewest, Map<Topic, LocalDate> firstDays) {
    int segment = plan.segmentOf(day);
    List<Topic> begun =
        plan.topics().stream().filter(topic -> day.isAfter(firstDays.get(topic))).toList();
    return host.hasAnswered(segment, plan.report(day).id().orElseThrow())
        .flatMap(
            isReported ->
                host.read(
                    segment,
                    tables -> {
                      List<String> lacks =
                          plan.lacking(day, tables).stream()
                              .filter(topic -> isNewest || isReported || begun.contains(topic))
                              .map(topic -> plan.lackOf(topic, day))
                              .toList();
                      return lacks.isEmpty()
                          ? List.of()
                          : List.of(new Overdue(day, segment, lacks, isReported));
                    }));
  }
}
