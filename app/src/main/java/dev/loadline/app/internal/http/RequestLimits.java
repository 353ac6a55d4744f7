package dev.loadline.app.internal.http;

import dev.loadline.app.internal.protocol.Protocol;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.concurrent.Semaphore;
import java.util.function.ToIntFunction;

/** Turns requests away at once when too many, or too large ones, are under way. */
final class RequestLimits {

  /** Leaves some of the server's 250 threads to probes, scrapes and the other nodes. */
  private static final int MOST_CALLERS = 160;

  /** Those who wait for a command that is stuck must not lock out reads, polls and status. */
  private static final int MOST_WAITERS = 128;

  private static final int MOST_BODY_MEBIBYTES = 256;

  private final Semaphore callers = new Semaphore(MOST_CALLERS);
  private final Semaphore waiters = new Semaphore(MOST_WAITERS);
  private final Semaphore bodyBytes = new Semaphore(MOST_BODY_MEBIBYTES << 20);

  Route around(Routes.Entry entry, Route route) {
    Route sized =
        within(
            bodyBytes,
            exchange -> entry.method().equals(HandlerType.POST) ? bodySize(exchange) : 0,
            MOST_BODY_MEBIBYTES + " MiB of requests. Nothing was done. Try again.",
            route);
    Route counted =
        within(
            callers,
            exchange -> 1,
            MOST_CALLERS + " requests. Nothing was done. Try again.",
            sized);
    return within(
        waiters,
        exchange -> entry.awaitsOutcomes() && exchange.parameter("wait").isPresent() ? 1 : 0,
        MOST_WAITERS
            + " requests that wait for outcomes. Nothing was sent. Try again, or leave out wait and poll.",
        counted);
  }

  /** A body that does not say its size counts as the largest that is read. */
  private static int bodySize(Exchange exchange) {
    long stated = exchange.context().req().getContentLengthLong();
    return stated < 0 ? Protocol.MAX_BODY_BYTES : (int) Math.min(stated, Protocol.MAX_BODY_BYTES);
  }

  private static Route within(
      Semaphore room, ToIntFunction<Exchange> share, String busyWith, Route route) {
    return exchange -> {
      int taken = share.applyAsInt(exchange);
      if (!room.tryAcquire(taken)) {
        throw new Problem(HttpStatus.SERVICE_UNAVAILABLE, "The node is busy with " + busyWith);
      }
      try {
        route.handle(exchange);
      } finally {
        room.release(taken);
      }
    };
  }
}
