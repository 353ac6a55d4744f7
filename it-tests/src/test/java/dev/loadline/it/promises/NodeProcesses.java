package dev.loadline.it.promises;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A desk's node processes, each with a data folder of its name. Closing it kills them. */
final class NodeProcesses implements AutoCloseable {
  private static final Pattern SHARE =
      Pattern.compile("Of the nodes (\\[.*?]), \\S+ runs the segments \\[(.*?)]");

  private final TradingDataset desk;
  private final Map<String, NodeProcess> nodes = new ConcurrentSkipListMap<>();
  private final Set<String> frozen = new HashSet<>();

  NodeProcesses(TradingDataset desk) {
    this.desk = desk;
  }

  NodeProcess node(String name) {
    return nodes.get(name);
  }

  /** Starts them at the same time. */
  void start(String... names) {
    try (ExecutorService starters = Executors.newCachedThreadPool()) {
      Stream.of(names)
          .map(name -> CompletableFuture.runAsync(() -> nodes.put(name, launch(name)), starters))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  void kill(String name) {
    nodes.remove(name).close();
  }

  void stop(String name) {
    assertThat(node(name).process().terminate().status()).isZero();
    nodes.remove(name);
  }

  void freeze(String name) {
    node(name).process().signal("STOP");
    frozen.add(name);
  }

  void thaw(String name) {
    node(name).process().signal("CONT");
    frozen.remove(name);
  }

  String ownerOf(int segment) {
    return awake().stream().filter(name -> share(name).contains(segment)).findAny().orElseThrow();
  }

  /** Waits until the nodes that are awake know just each other, and share the segments evenly. */
  void awaitEvenShares() {
    List<String> awake = awake();
    int least = desk.segments() / awake.size();
    eventually()
        .atMost(Duration.ofMinutes(3))
        .untilAsserted(
            () -> {
              List<Integer> all = new ArrayList<>();
              for (String name : awake) {
                String log = node(name).process().err();
                assertThat(lastWord(name).group(1)).as(log).isEqualTo(awake.toString());
                assertThat(share(name)).as(log).hasSizeBetween(least, least + 1);
                all.addAll(share(name));
              }
              assertThat(all)
                  .containsExactlyInAnyOrderElementsOf(
                      IntStream.range(0, desk.segments()).boxed().toList());
            });
  }

  @Override
  public void close() {
    nodes.values().forEach(NodeProcess::close);
  }

  private NodeProcess launch(String name) {
    return desk.program().startNode("--data-dir", name, "--node-name", name);
  }

  private List<String> awake() {
    return nodes.keySet().stream().filter(name -> !frozen.contains(name)).toList();
  }

  private List<Integer> share(String name) {
    return Pattern.compile("\\d+")
        .matcher(lastWord(name).group(2))
        .results()
        .map(number -> Integer.valueOf(number.group()))
        .toList();
  }

  private MatchResult lastWord(String name) {
    String log = node(name).process().err();
    List<MatchResult> words = SHARE.matcher(log).results().toList();
    assertThat(words).as(log).isNotEmpty();
    return words.getLast();
  }
}
