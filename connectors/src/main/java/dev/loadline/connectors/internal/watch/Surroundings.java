package dev.loadline.connectors.internal.watch;

import dev.loadline.connectors.internal.files.FoundFile;
import dev.loadline.connectors.internal.files.Landing.Readiness;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.watch.WatchPlan;
import java.util.ArrayList;
import java.util.List;

/** What all scopes of one watch share. */
record Surroundings(WatchPlan plan, List<Scan> scans, WatchHost host) {

  /** Whether some of a scope's files can be loaded without the others. */
  boolean isDivisible() {
    return plan.watch().operation() == OperationType.LOAD
        && plan.topics().size() == 1
        && !scans.getFirst().landing.hasRequirements();
  }

  /** How the scope stands with all topics. Only one that may lack something lists its files. */
  Readiness readiness(Backlog backlog) {
    List<String> missing = new ArrayList<>();
    List<FoundFile> signals = new ArrayList<>();
    for (Scan scan : scans) {
      boolean optional = scan.topic.optional();
      if (scan.landing.hasRequirements() || !(optional || backlog.hasFilesOf(scan))) {
        Readiness own =
            scan.landing.readiness(
                backlog.scope.values(), optional, plan.watch().operation().unloads());
        missing.addAll(own.missing());
        signals.addAll(own.signals());
      }
    }
    return new Readiness(missing, signals);
  }
}
