package dev.loadline.processor.internal.loader;

import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.Journal;
import java.time.InstantSource;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The world around a loader. Shut the executors down after the loader has closed.
 *
 * @param tasks runs fetches, staging and compactions beside the workers; it must not queue them
 * @param alarms enforces triggers' time limits
 */
public record LoaderPorts(
    CommandStream commands,
    Journal journal,
    InstantSource clock,
    ExecutorService tasks,
    ScheduledExecutorService alarms) {}
