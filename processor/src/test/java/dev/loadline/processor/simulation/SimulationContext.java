package dev.loadline.processor.simulation;

import dev.loadline.processor.dataset.Dataset;
import java.util.concurrent.ScheduledExecutorService;

/** What all nodes of a run share. */
record SimulationContext(
    World world,
    TurnScheduler stage,
    FaultyJournal journal,
    SimulatedReplicas replicas,
    Invariants invariants,
    Dataset dataset,
    LogTraffic traffic,
    ScheduledExecutorService alarms) {}
