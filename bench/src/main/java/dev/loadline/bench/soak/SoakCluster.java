package dev.loadline.bench.soak;

import dev.loadline.bench.contender.Programs;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;

/** The soak's processes, all on loopback: three brokers and three nodes. */
final class SoakCluster implements AutoCloseable {

  /** The heap is touched at the start, so that what it has yet to use does not pass for growth. */
  private static final String SPARED_HEAP = "-Xms192m -Xmx192m -XX:+AlwaysPreTouch";

  private final Path launcher;
  private final Path folder;
  private final SoakDataset desk;
  private final String bootstrapServers;
  private final List<SoakBroker> brokers;
  private final SoakNode spared;
  private final SoakNode plain;
  private final SoakNode cramped;
  private final Thread onExit = new Thread(this::retire);

  /** Below the ports that the system hands out, which could take one while its server is away. */
  private int nextPort = ThreadLocalRandom.current().nextInt(20_000, 30_000);

  SoakCluster(Path launcher, Path folder, Volume volume) throws Exception {
    this.launcher = launcher;
    this.folder = folder;
    desk = new SoakDataset(folder, volume.folder().resolve("snapshots"));
    List<SoakBroker.Ports> ports = new ArrayList<>();
    while (ports.size() < 3) {
      ports.add(new SoakBroker.Ports(freePort(), freePort()));
    }
    brokers = SoakBroker.cluster(ports, folder, Files.createDirectories(folder.resolve("logs")));
    bootstrapServers = brokers.stream().map(SoakBroker::address).collect(Collectors.joining(","));
    desk.write(bootstrapServers);
    spared = node("a", SPARED_HEAP, folder);
    plain = node("b", "-Xmx192m", folder);
    cramped = node("c", "-Xmx192m", volume.folder());
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  void start(Referee referee) throws Exception {
    ServerProcess.startAll(brokers, referee);
    for (SoakNode node : nodes()) {
      node.launch();
      node.awaitReady(referee);
    }
    // Kafka frees a trimmed journal a file at a time.
    var journal = new ConfigResource(ConfigResource.Type.TOPIC, SoakDataset.NAME + ".journal");
    var small = new ConfigEntry("segment.bytes", Integer.toString(2 << 20));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers))) {
      var change = List.of(new AlterConfigOp(small, AlterConfigOp.OpType.SET));
      admin.incrementalAlterConfigs(Map.of(journal, change)).all().get();
    }
  }

  SoakDataset desk() {
    return desk;
  }

  String bootstrapServers() {
    return bootstrapServers;
  }

  List<SoakBroker> brokers() {
    return brokers;
  }

  /** The node that is never killed, and so can show a leak. */
  SoakNode spared() {
    return spared;
  }

  /** The node whose data folder is on the small volume, beside the snapshots. */
  SoakNode cramped() {
    return cramped;
  }

  List<SoakNode> victims() {
    return List.of(plain, cramped);
  }

  List<SoakNode> nodes() {
    return List.of(spared, plain, cramped);
  }

  /** What {@code loadline verify} printed. */
  String verify() {
    try {
      return Programs.run(loadline("", "verify", "--url", spared.url().toString()));
    } catch (IOException e) {
      throw new Violation(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    retire();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private void retire() {
    Stream.concat(nodes().stream(), brokers.stream()).forEach(ServerProcess::retire);
  }

  private SoakNode node(String name, String heap, Path parent) throws IOException {
    return new SoakNode(
        "node " + name,
        loadline(heap, "run", "--node-name", name),
        parent.resolve(name),
        freePort(),
        freePort(),
        folder.resolve("logs").resolve(name + ".log"));
  }

  /** With the options under which a JVM starts soonest. */
  private ProcessBuilder loadline(String heap, String... arguments) {
    ProcessBuilder program = new ProcessBuilder(launcher.toString()).directory(folder.toFile());
    program.command().addAll(List.of(arguments));
    program.environment().put("LOADLINE_BUILD", "never");
    program.environment().put("LOADLINE_NODE_CACHE", "never");
    program
        .environment()
        .put("LOADLINE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + heap);
    return program;
  }

  private int freePort() throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (ServerSocket probe = new ServerSocket(nextPort++, 0, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        if (attempt == 100) {
          throw taken;
        }
      }
    }
  }
}
