package dev.loadline.app.internal.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;

/** The settings of a lone broker that is its own controller, on loopback. */
record BrokerSettings(Path log, int clientPort, int controllerPort) {

  static final String HOST = "127.0.0.1";
  static final int NODE_ID = 1;
  static final String CONTROLLER = "CONTROLLER";

  static final Duration SESSION = Duration.ofSeconds(9);

  private static final int MIB = 1024 * 1024;

  String clientAddress() {
    return HOST + ":" + clientPort;
  }

  Properties properties() {
    Properties settings = new Properties();
    addresses(settings);
    durability(settings);
    quickStartAndStop(settings);
    smallFootprint(settings);
    promptTrimming(settings);
    settings.replaceAll((name, value) -> value.toString());
    return settings;
  }

  private void addresses(Properties settings) {
    String clients = "PLAINTEXT://" + clientAddress();
    String controller = HOST + ":" + controllerPort;
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", NODE_ID);
    settings.put("log.dirs", log);
    settings.put("listeners", clients + "," + CONTROLLER + "://" + controller);
    settings.put("advertised.listeners", clients);
    settings.put("controller.listener.names", CONTROLLER);
    // A static quorum stores no address, so each start may take other ports.
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    settings.put("socket.send.buffer.bytes", -1);
    settings.put("socket.receive.buffer.bytes", -1);
  }

  private static void durability(Properties settings) {
    // With no replica, only the disk makes a commit durable.
    settings.put("log.flush.interval.messages", 1);
    settings.put("auto.create.topics.enable", false);
    settings.put("offsets.topic.replication.factor", 1);
    settings.put("transaction.state.log.replication.factor", 1);
    settings.put("transaction.state.log.min.isr", 1);
    // A transaction that follows another at once waits this long for that one's markers.
    settings.put("add.partitions.to.txn.retry.backoff.ms", 1);
  }

  private static void quickStartAndStop(Properties settings) {
    settings.put("offsets.topic.num.partitions", 1);
    settings.put("transaction.state.log.num.partitions", 1);
    settings.put("group.initial.rebalance.delay.ms", 0);
    settings.put("controller.quorum.append.linger.ms", 0);
    settings.put("server.max.startup.time.ms", 600_000);
    settings.put("broker.session.timeout.ms", SESSION.toMillis());
    // A step of the start that is refused is tried again after this long.
    settings.put("broker.heartbeat.interval.ms", 500);
    // After a kill, the last segment of each log is read again; these two are at every start.
    settings.put("log.segment.bytes", 32 * MIB);
    settings.put("transaction.state.log.segment.bytes", 4 * MIB);
    settings.put("offsets.topic.segment.bytes", 4 * MIB);
  }

  /** Trimmed records leave the disk a whole file at a time, by default after six minutes. */
  private static void promptTrimming(Properties settings) {
    settings.put("log.initial.task.delay.ms", 1_000);
    settings.put("log.retention.check.interval.ms", 2_000);
    settings.put("log.segment.delete.delay.ms", 1_000);
  }

  private static void smallFootprint(Properties settings) {
    settings.put("num.network.threads", 2);
    settings.put("num.io.threads", 4);
    settings.put("background.threads", 2);
    settings.put("group.coordinator.threads", 1);
    settings.put("log.cleaner.dedupe.buffer.size", 2 * MIB);
    settings.put("log.index.size.max.bytes", MIB);
    settings.put("metric.reporters", "");
    // An idle controller would write to disk twice a second.
    settings.put("metadata.max.idle.interval.ms", 0);
  }
}
