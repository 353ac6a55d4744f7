package dev.loadline.connectors.internal.s3;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs requests on virtual threads, whose sockets an interruption closes. */
final class RequestThreads {
  private RequestThreads() {}

  static <T> Future<T> start(Callable<T> request) {
    FutureTask<T> task = new FutureTask<>(request);
    Thread.ofVirtual().name("s3").start(task);
    return task;
  }
}
