package dev.loadline.app.internal.node;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The threads that a node lends to the core, which starts none. They close with the node. */
final class Pools {

  private Pools() {}

  static ExecutorService tasks(Parts parts) {
    ExecutorService tasks = Executors.newCachedThreadPool(threads("loadline-task-"));
    parts.<AutoCloseable>add("task pool", tasks::shutdownNow);
    return tasks;
  }

  static ScheduledExecutorService alarms(Parts parts) {
    var alarms = new ScheduledThreadPoolExecutor(1, threads("loadline-alarm-"));
    alarms.setRemoveOnCancelPolicy(true);
    // Setting the earliest alarm wakes the thread. Behind this one, triggers' time limits do not.
    var unused = alarms.scheduleWithFixedDelay(() -> {}, 1, 1, TimeUnit.SECONDS);
    parts.<AutoCloseable>add("alarm thread", alarms::shutdownNow);
    return alarms;
  }

  private static ThreadFactory threads(String prefix) {
    return Thread.ofPlatform().daemon().name(prefix, 0).factory();
  }
}
