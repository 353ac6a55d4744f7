package dev.loadline.processor.internal.operation;

import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.routing.Router;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/**
 * What all operations of one segment work with.
 *
 * @param fetchers runs all but the first topic of a batch
 * @param alarms enforces triggers' time limits
 */
public record Workplace(
    Definition dataset,
    Router router,
    int segment,
    InstantSource clock,
    Executor fetchers,
    ScheduledExecutorService alarms) {}
