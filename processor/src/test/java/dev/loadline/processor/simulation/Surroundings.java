package dev.loadline.processor.simulation;

import dev.loadline.processor.dataset.Dataset;
import java.util.concurrent.ScheduledExecutorService;

/** What all nodes of a run share. */
record Surroundings(
    World world,
    Stage stage,
    FaultyJournal journal,
    Replicas replicas,
    Invariants invariants,
    Dataset dataset,
    ScheduledExecutorService alarms) {}
