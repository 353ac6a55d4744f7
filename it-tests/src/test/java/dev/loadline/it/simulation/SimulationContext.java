package dev.loadline.it.simulation;

import dev.loadline.processor.dataset.Dataset;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** What all nodes of a run share. */
record SimulationContext(
    World world,
    TurnScheduler stage,
    FaultyJournal journal,
    SimulatedReplicas replicas,
    Invariants invariants,
    Supplier<Dataset> dataset,
    LogTraffic traffic,
    FileTraffic deliveries,
    ScheduledExecutorService alarms) {}
