package dev.loadline.bench.soak;

import dev.loadline.bench.contender.Folders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Deals a fault, makes sure that it was felt, and requires the cluster to get over it unaided. */
final class FaultInjector {

  private static final String NO_SPACE = "No space left";
  private static final Duration FULL_FOR = Duration.ofSeconds(5);

  /** Longer than the nodes wait for Kafka, so that their commits end with an unknown result. */
  private static final Duration LONG_OUTAGE = Duration.ofSeconds(35);

  /** The load that goes on meanwhile. */
  record Traffic(Writers writers, Readers readers) {}

  private final Referee referee;
  private final SoakCluster cluster;
  private final Volume volume;
  private final Traffic traffic;
  private final SplittableRandom random;
  private final FileDamage damage;
  private final Map<SoakFault, Integer> dealt = new TreeMap<>();
  private int kills;
  private int storeFiles;

  FaultInjector(
      Referee referee,
      SoakCluster cluster,
      Volume volume,
      Traffic traffic,
      SplittableRandom random) {
    this.referee = referee;
    this.cluster = cluster;
    this.volume = volume;
    this.traffic = traffic;
    this.random = random;
    damage = new FileDamage(random.split());
  }

  void deal(SoakFault fault) throws Exception {
    SoakNode victim = cluster.victims().get(random.nextInt(cluster.victims().size()));
    referee.pause(Duration.ofMillis(random.nextInt(1000)));
    cluster.spared().requireRunning();
    cluster.brokers().forEach(SoakBroker::requireRunning);
    int broker = random.nextInt(cluster.brokers().size());
    switch (fault) {
      case KILL -> killAndStart(List.of(victim));
      case KILL_TWO_AT_ONCE -> killAndStart(cluster.victims());
      case KILL_AGAIN_WHILE_STARTING -> killAgainWhileStarting(victim);
      case KILL_UNTIL_TAKEN_OVER -> killUntilTakenOver(victim);
      case KILL_A_BROKER -> killABroker(cluster.brokers().get(broker));
      case KILL_TWO_BROKERS_FOR_LONG -> killAllBrokersBut(cluster.brokers().get(broker));
      case STOP_A_BROKER -> stopABroker(cluster.brokers().get(broker));
      case FILL_THE_DISK -> fillTheDisk(false);
      case FILL_THE_DISK_AND_KILL -> fillTheDisk(true);
      case DAMAGE_THE_STORES -> damageTheStores(victim);
      case DAMAGE_THE_SNAPSHOTS -> damageTheSnapshots(victim);
    }
    dealt.merge(fault, 1, Integer::sum);
  }

  /** Returns once retention has removed the damaged snapshots, and everything serves. */
  void finish() throws Exception {
    awaitSoundSnapshots();
    awaitRecovery(cluster.nodes());
    Violation.require(rebuilt() > 0, "No node met the damage to its stores.");
    Violation.require(passedOver() > 0, "No node met a damaged snapshot.");
  }

  List<String> report() {
    return List.of(
        "%s SIGKILLs of nodes, %s broker restarts, %s full disks"
            .formatted(
                kills,
                count(
                    SoakFault.KILL_A_BROKER,
                    SoakFault.KILL_TWO_BROKERS_FOR_LONG,
                    SoakFault.STOP_A_BROKER),
                count(SoakFault.FILL_THE_DISK, SoakFault.FILL_THE_DISK_AND_KILL)),
        "%s store files damaged, and %s stores built again; %s damaged snapshots passed over"
            .formatted(storeFiles, rebuilt(), passedOver()));
  }

  private void killAndStart(List<SoakNode> victims) throws Exception {
    victims.forEach(this::kill);
    ServerProcess.startAll(victims, referee);
  }

  private void killAgainWhileStarting(SoakNode victim) throws Exception {
    kill(victim);
    victim.launch();
    referee.pause(Duration.ofMillis(random.nextInt(500, 4000)));
    killAndStart(List.of(victim));
  }

  private void killUntilTakenOver(SoakNode victim) throws Exception {
    kill(victim);
    // The first outcomes may be of commits from before the kill.
    traffic.writers().awaitProgress();
    traffic.writers().awaitProgress();
    startAndRecover(victim);
  }

  /** The commands must go on without it. */
  private void killABroker(SoakBroker broker) throws Exception {
    broker.kill();
    traffic.writers().awaitProgress();
    traffic.writers().awaitProgress();
    startBrokers(List.of(broker));
  }

  private void killAllBrokersBut(SoakBroker survivor) throws Exception {
    List<SoakBroker> others = new ArrayList<>(cluster.brokers());
    others.remove(survivor);
    others.forEach(SoakBroker::kill);
    referee.pause(LONG_OUTAGE);
    startBrokers(others);
  }

  private void stopABroker(SoakBroker broker) throws Exception {
    broker.stop(referee);
    startBrokers(List.of(broker));
  }

  private void startBrokers(List<SoakBroker> brokers) throws Exception {
    ServerProcess.startAll(brokers, referee);
    awaitRecovery(cluster.nodes());
  }

  private void fillTheDisk(boolean thenKill) throws Exception {
    SoakNode node = cluster.cramped();
    referee.await(
        node + "'s health to name the full disk",
        () -> {
          volume.fill();
          node.requireRunning();
          return node.health().filter(health -> health.body().contains(NO_SPACE)).isPresent();
        });
    referee.pause(FULL_FOR);
    if (thenKill) {
      startOnTheFullDisk(node);
    }
    volume.free();
    if (node.hasEnded()) {
      String log = node.logSinceLaunch();
      Violation.require(
          thenKill && log.contains(NO_SPACE), "A full disk ended %s, whose log is:\n%s", node, log);
      node.launch();
    }
    awaitRecovery(cluster.nodes());
  }

  /** It may refuse to start, if it names the cause. */
  private void startOnTheFullDisk(SoakNode node) throws Exception {
    kill(node);
    volume.fill();
    node.launch();
    referee.await(
        node + " to answer or to end", () -> node.hasEnded() || node.health().isPresent());
  }

  private void damageTheStores(SoakNode victim) throws Exception {
    kill(victim);
    storeFiles += damage.stores(victim.dataDir());
    startAndRecover(victim);
  }

  /** The node loses its stores, so that it needs the snapshots. */
  private void damageTheSnapshots(SoakNode victim) throws Exception {
    awaitSoundSnapshots();
    kill(victim);
    damage.snapshots(cluster.desk().snapshots());
    Folders.delete(victim.dataDir().resolve("store"));
    startAndRecover(victim);
  }

  private void awaitSoundSnapshots() throws Exception {
    referee.await(
        "each segment to have two snapshots, and no damaged one",
        () -> damage.snapshotsAreSound(cluster.desk().snapshots()));
  }

  private void startAndRecover(SoakNode victim) throws Exception {
    victim.launch();
    awaitRecovery(List.of(victim));
  }

  private void awaitRecovery(List<SoakNode> nodes) throws Exception {
    for (SoakNode node : nodes) {
      node.awaitReady(referee);
    }
    traffic.writers().awaitProgress();
    for (SoakNode node : nodes) {
      traffic.readers().awaitService(node);
    }
  }

  private void kill(SoakNode node) {
    node.kill();
    kills++;
  }

  private long rebuilt() {
    return logged("The damaged one is kept in");
  }

  private long passedOver() {
    return logged("is damaged: .* does without it");
  }

  private long logged(String pattern) {
    return cluster.victims().stream()
        .flatMap(node -> node.log().lines())
        .filter(Pattern.compile(pattern).asPredicate())
        .count();
  }

  private int count(SoakFault... faults) {
    return Stream.of(faults).mapToInt(fault -> dealt.getOrDefault(fault, 0)).sum();
  }
}
