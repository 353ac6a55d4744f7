package dev.loadline.processor.internal.follow;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.CommandHost;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.follow.FollowerStatus.State;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.port.NodeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a topic's LOAD whenever its log has news, while the node owns the segment that has the
 * offsets. Nothing depends on it but timeliness: a LOAD too many finds no records. One thread steps
 * it, and any may ask how it stands.
 */
public final class TopicFollower {

  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

  /**
   * A command, and what was known when it was sent.
   *
   * @param end where it would leave no record behind
   */
  private record Sent(
      TopicOffsets offsets, StreamToken end, Instant time, CompletableFuture<Outcome> outcome) {}

  /** A failure holds the topic until its offsets change or it is resumed, or until any retry. */
  private record Hold(TopicOffsets offsets, String text, @Nullable Instant retry) {}

  private final String topic;
  private final LogSource source;
  private final CommandHost host;
  private final NodeClock clock;

  private @Nullable Sent sent;
  private boolean isUnderWay;
  private @Nullable Hold hold;
  private Duration backOff = FIRST_RETRY;

  /** The bad records before which the next load stops, so that the good ones do not wait. */
  private List<StreamPosition> stops = List.of();

  private long lag;
  private volatile @Nullable FollowerStatus status;

  public TopicFollower(String topic, LogSource source, CommandHost host, NodeClock clock) {
    this.topic = topic;
    this.source = source;
    this.host = host;
    this.clock = clock;
  }

  /** Looks, and sends a command if one is due. It waits for no outcome. */
  public void step() {
    if (sent != null && isUnderWay && sent.outcome.isDone()) {
      isUnderWay = false;
      assess(sent);
    }
    look(true);
  }

  /** How the topic stands, from one look that sends nothing. */
  public Optional<FollowerStatus> survey() {
    look(false);
    return status();
  }

  /** Empty unless this node has the offsets, and has looked. */
  public Optional<FollowerStatus> status() {
    return Optional.ofNullable(status);
  }

  /** The outcome that it waits for, at whose coming it should be stepped. */
  public Optional<Future<Outcome>> awaited() {
    return sent != null && isUnderWay ? Optional.of(sent.outcome) : Optional.empty();
  }

  private void look(boolean maySend) {
    if (!host.owns(TopicOffsets.SEGMENT)) {
      forget();
      return;
    }
    // Read before the extent, so that the offsets are never ahead of it.
    TopicOffsets offsets =
        host.read(TopicOffsets.SEGMENT, tables -> TopicOffsets.in(tables, topic)).orElse(null);
    if (offsets == null) {
      return;
    }
    Optional<LogExtent> log;
    try {
      log = source.extent();
    } catch (LoadException unknown) {
      show(offsets, State.STOPPED, String.valueOf(unknown.getMessage()));
      return;
    }
    if (log.isPresent()) {
      follow(offsets, log.get(), maySend);
    } else if (offsets.hasStarted()) {
      show(
          offsets,
          State.STOPPED,
          "The Kafka topic %s was deleted. Create it, and then: loadline resume %s"
              .formatted(source.logName(), topic));
    } else {
      show(
          offsets,
          State.STARTING,
          "The Kafka topic %s does not exist yet.".formatted(source.logName()));
    }
  }

  private void follow(TopicOffsets offsets, LogExtent log, boolean maySend) {
    lag = offsets.nextIn(log, source).offsetsTo(log.end());
    Optional<String> stoppage = offsets.stoppageIn(log, source);
    if (stoppage.isPresent()) {
      show(offsets, State.STOPPED, stoppage.get());
      return;
    }
    if (hold != null && !hold.offsets.equals(offsets)) {
      hold = null;
    }
    if (!maySend) {
      show(offsets, State.STOPPED, "It is followed only under: loadline run");
      return;
    }
    show(offsets, hold == null ? State.WATCHING : State.FAILED, hold == null ? "" : hold.text);
    if (!isUnderWay && !offsets.paused() && (lag > 0 || !offsets.hasStarted()) && isDue(offsets)) {
      Command load = Command.load(topic).actor("kafka " + source.logName()).build();
      sent =
          new Sent(
              offsets,
              log.end(),
              clock.instant(),
              host.send(load, WatchParameters.following(stops)));
      isUnderWay = true;
    }
  }

  private boolean isDue(TopicOffsets offsets) {
    Instant now = clock.instant();
    if (hold != null) {
      return hold.retry != null && !now.isBefore(hold.retry);
    }
    return sent == null
        || !offsets.next().covers(sent.end)
        || !now.isBefore(sent.time.plus(source.minInterval()));
  }

  private void assess(Sent done) {
    List<StreamPosition> earlierStops = stops;
    stops = List.of();
    if (done.outcome.state() != Future.State.SUCCESS) {
      holdForNow(done, "A command got no outcome: " + done.outcome.exceptionNow().getMessage());
      return;
    }
    Outcome outcome = done.outcome.resultNow();
    hold = null;
    if (!outcome.failed() || outcome.errors().getFirst().code() == ErrorCode.WATCH_PAUSED) {
      backOff = FIRST_RETRY;
      return;
    }
    LoadError cause = outcome.errors().getFirst();
    String text =
        "Command %s failed with %s: %s".formatted(outcome.id(), cause.code(), cause.message());
    Optional<StreamPosition> bad = source.positionOf(cause);
    if (bad.isEmpty()) {
      holdForNow(done, text);
    } else if (bad.get().offset() > done.offsets.next().nextOffset(bad.get().partition())) {
      Stream<StreamPosition> found =
          outcome.errors().stream().flatMap(error -> source.positionOf(error).stream());
      stops = Stream.concat(earlierStops.stream(), found).toList();
    } else {
      hold = new Hold(done.offsets, text, null);
    }
  }

  private void holdForNow(Sent done, String text) {
    hold = new Hold(done.offsets, text, clock.instant().plus(backOff));
    backOff = Collections.min(List.of(backOff.multipliedBy(2), LONGEST_RETRY));
  }

  private void show(TopicOffsets offsets, State state, String detail) {
    status =
        offsets.paused()
            ? new FollowerStatus(topic, State.PAUSED, lag, "")
            : new FollowerStatus(topic, state, lag, detail);
  }

  private void forget() {
    awaited().ifPresent(outcome -> outcome.cancel(false));
    sent = null;
    isUnderWay = false;
    hold = null;
    stops = List.of();
    status = null;
  }
}
