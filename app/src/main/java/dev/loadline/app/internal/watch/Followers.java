package dev.loadline.app.internal.watch;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.CommandHost;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.follow.FollowerStatus;
import dev.loadline.processor.internal.follow.TopicFollower;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.segment.LoaderPorts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The followers of the topics that read Kafka topics. */
final class Followers {

  /** How long a record may go unnoticed. */
  private static final Duration LOOK = Duration.ofMillis(100);

  private final Map<String, TopicFollower> followers = new LinkedHashMap<>();

  Followers(Definition dataset, LoaderPorts ports, CommandHost host) {
    for (Topic topic : dataset.logTopics()) {
      LogSource source = (LogSource) ports.sources().apply(topic);
      followers.put(topic.name(), new TopicFollower(topic.name(), source, host, ports.clock()));
    }
  }

  /** A thread for each. */
  List<LoopThread> start(MeterRegistry meters) {
    List<LoopThread> loops = new ArrayList<>();
    followers.forEach(
        (topic, follower) -> {
          Map<String, ToLongFunction<FollowerStatus>> gauges =
              Map.of(
                  "lag", FollowerStatus::lag,
                  "faulty", status -> status.isFaulty() ? 1 : 0,
                  "paused", status -> status.state() == FollowerStatus.State.PAUSED ? 1 : 0);
          gauges.forEach(
              (name, value) ->
                  Gauge.builder(
                          "loadline.topic." + name,
                          () -> follower.status().stream().mapToLong(value).sum())
                      .tag("topic", topic)
                      .register(meters));
          loops.add(new LoopThread("Topic " + topic, () -> turn(follower), () -> {}));
        });
    return loops;
  }

  /** Of those that have been started. */
  Stream<FollowerStatus> statuses() {
    return followers.values().stream().flatMap(follower -> follower.status().stream());
  }

  /** In place of starting them. */
  synchronized List<FollowerStatus> survey() {
    return followers.values().stream().flatMap(follower -> follower.survey().stream()).toList();
  }

  private static void turn(TopicFollower follower) throws InterruptedException {
    follower.step();
    Future<Outcome> outcome = follower.awaited().orElseGet(CompletableFuture::new);
    try {
      outcome.get(LOOK.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException ignored) {
      // The next step sees how it stands.
    }
  }
}
