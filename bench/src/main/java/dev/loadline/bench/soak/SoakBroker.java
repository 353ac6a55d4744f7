package dev.loadline.bench.soak;

import dev.loadline.app.internal.broker.LogFormatter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;

/**
 * One of a Kafka cluster's brokers, on loopback. Each is a controller too, so any may be killed.
 */
final class SoakBroker extends ServerProcess {

  record Ports(int clients, int controller) {}

  private final int port;

  private SoakBroker(int id, Path settings, Path dataDir, int port, Path log) {
    super(
        "broker " + id,
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx384m",
            "-Dlogback.configurationFile=" + settings.resolveSibling("logback.xml"),
            "-cp",
            System.getProperty("java.class.path"),
            "kafka.Kafka",
            settings.toString()),
        dataDir,
        log);
    this.port = port;
  }

  /** Formats a folder for each, and starts none. */
  static List<SoakBroker> cluster(List<Ports> ports, Path folder, Path logs) throws Exception {
    String clusterId = Uuid.randomUuid().toString();
    logOnlyStartsAndTrouble(folder);
    String voters =
        IntStream.range(0, ports.size())
            .mapToObj(id -> id + "@127.0.0.1:" + ports.get(id).controller())
            .collect(Collectors.joining(","));
    List<SoakBroker> brokers = new ArrayList<>();
    for (int id = 0; id < ports.size(); id++) {
      Path data = folder.resolve("broker-" + id);
      LogFormatter.format(data, clusterId, id);
      Path settings = folder.resolve("broker-" + id + ".properties");
      Files.writeString(settings, settings(id, ports.get(id), voters, data));
      brokers.add(
          new SoakBroker(
              id, settings, data, ports.get(id).clients(), logs.resolve("broker-" + id + ".log")));
    }
    return List.copyOf(brokers);
  }

  String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  boolean isReady() {
    return logSinceLaunch().contains("Kafka Server started");
  }

  /** The JVM's own. */
  @Override
  int statusOfStop() {
    return 128 + 15;
  }

  /** Kafka's defaults, but for fewer partitions and less memory. */
  private static String settings(int id, Ports ports, String voters, Path data) {
    return """
      node.id=%s
      process.roles=broker,controller
      listeners=PLAINTEXT://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=%s
      log.dirs=%s
      auto.create.topics.enable=false
      offsets.topic.num.partitions=3
      transaction.state.log.num.partitions=3
      log.cleaner.dedupe.buffer.size=2097152
      log.retention.check.interval.ms=10000
      log.segment.delete.delay.ms=1000
      """
        .formatted(id, ports.clients(), ports.controller(), voters, data);
  }

  private static void logOnlyStartsAndTrouble(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("logback.xml"),
        """
        <configuration>
          <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
            <encoder><pattern>%d %level %logger{0} %msg%n</pattern></encoder>
          </appender>
          <logger name="kafka.server.KafkaRaftServer" level="INFO"/>
          <root level="ERROR"><appender-ref ref="out"/></root>
        </configuration>
        """);
  }
}
