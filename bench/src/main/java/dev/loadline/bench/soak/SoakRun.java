package dev.loadline.bench.soak;

import dev.loadline.connectors.client.LoadlineClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One run: the load, the faults on their timetable, and the last checks. */
record SoakRun(int minutes, int rounds, long seed, Consumer<String> print) {

  /** Throws at the first violation. */
  void run(SoakCluster cluster, Volume volume) throws Exception {
    Referee referee = new Referee();
    SplittableRandom random = new SplittableRandom(seed);
    List<SoakFault> faults = SoakFault.schedule(minutes, rounds, random.split());
    cluster.start(referee);
    try (var client = LoadlineClient.connect(SoakDataset.NAME, cluster.bootstrapServers())) {
      Writers writers = new Writers(referee, client, cluster.desk(), random.split());
      Readers readers = new Readers(referee, cluster.nodes(), writers.days(), random.split());
      RateChanges rates = new RateChanges(referee, writers, cluster.nodes(), random.split());
      Arrivals arrivals = new Arrivals(referee, cluster.desk(), random.split());
      Gauges gauges = new Gauges(referee, cluster);
      var traffic = new FaultInjector.Traffic(writers, readers);
      FaultInjector dealer = new FaultInjector(referee, cluster, volume, traffic, random.split());
      long start = System.nanoTime();
      dealAll(faults, dealer, referee, start);
      dealer.finish();
      print.accept("\nSeed %s, for %s minutes:".formatted(seed, clock(since(start))));
      dealer.report().forEach(print);
      writers.stop();
      print.accept(rates.stop());
      print.accept(arrivals.stop(cluster.spared()));
      List<String> figures = gauges.report();
      audit(cluster, referee, traffic);
      print.accept("");
      figures.forEach(print);
      if (minutes >= Gauges.LEAST_MINUTES) {
        gauges.requireLevel();
      } else {
        print.accept("The limits are judged from %s minutes on.".formatted(Gauges.LEAST_MINUTES));
      }
    } finally {
      referee.fail(new Violation("The soak is over."));
    }
  }

  /** A busy machine makes the run longer, and never its faults fewer. */
  private void dealAll(List<SoakFault> faults, FaultInjector dealer, Referee referee, long start)
      throws Exception {
    for (int next = 1; next <= faults.size(); next++) {
      Duration due = Duration.ofMinutes(minutes).multipliedBy(next).dividedBy(faults.size());
      referee.pause(due.minus(since(start)));
      SoakFault fault = faults.get(next - 1);
      String words = fault.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      print.accept("%6s  %s of %s: %s".formatted(clock(since(start)), next, faults.size(), words));
      dealer.deal(fault);
    }
  }

  private void audit(SoakCluster cluster, Referee referee, FaultInjector.Traffic traffic)
      throws Exception {
    long rows = traffic.readers().compareRows();
    print.accept(traffic.readers().report());
    print.accept("%,d trades and every tally equal the model on each node".formatted(rows));
    OutcomeAudit audit = OutcomeAudit.read(cluster.bootstrapServers(), referee);
    Set<String> acknowledged = traffic.writers().acknowledged();
    audit.check(acknowledged);
    print.accept(
        "%,d commands have one outcome each; the %,d acknowledged ones were applied once"
            .formatted(audit.commands(), acknowledged.size()));
    print.accept(
        new FeedAudit().check(cluster.bootstrapServers(), traffic.writers().days(), referee));
    print.accept("loadline verify: " + cluster.verify().strip().lines().toList().getLast());
  }

  private static Duration since(long start) {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private static String clock(Duration time) {
    return "%d:%02d".formatted(time.toMinutes(), time.toSecondsPart());
  }
}
