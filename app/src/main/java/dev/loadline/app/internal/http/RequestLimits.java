package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Scheduler;
import dev.loadline.app.internal.protocol.Protocol;
import io.javalin.http.HandlerType;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/**
 * Turns requests away at once when too many, or too large ones, are under way, and ends those whose
 * clients have left.
 */
final class RequestLimits implements AutoCloseable {

  /** Leaves some of the server's 250 threads to probes, scrapes and the other nodes. */
  private static final int MOST_CALLERS = 160;

  /** Those who wait for a command that is stuck must not lock out reads, polls and status. */
  private static final int MOST_WAITERS = 128;

  private static final int MOST_BODY_MEBIBYTES = 256;
  private static final long CHECK_INTERVAL_MILLIS = 250;

  private final RouteAdmission callers =
      room(MOST_CALLERS, MOST_CALLERS + " requests. Nothing was done. Try again.");
  private final RouteAdmission waiters =
      room(
          MOST_WAITERS,
          MOST_WAITERS
              + " requests that wait for outcomes. Nothing was sent. Try again, or leave out wait and poll.");
  private final RouteAdmission bodyBytes =
      room(
          MOST_BODY_MEBIBYTES << 20,
          MOST_BODY_MEBIBYTES + " MiB of requests. Nothing was done. Try again.");
  private final ScheduledExecutorService checks = new Scheduler("loadline-http-callers");

  /** Starts to check on the clients. */
  void start() {
    var unused =
        checks.scheduleWithFixedDelay(
            callers::checkHolders, 0, CHECK_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  Route around(Routes.Entry entry, Route route) {
    Route sized =
        within(
            bodyBytes,
            exchange -> entry.method().equals(HandlerType.POST) ? bodySize(exchange) : 0,
            route);
    return within(
        waiters,
        exchange -> entry.awaitsOutcomes() && exchange.parameter("wait").isPresent() ? 1 : 0,
        within(callers, exchange -> 1, sized));
  }

  @Override
  public void close() {
    checks.shutdownNow();
  }

  /** A body that does not say its size counts as the largest that is read. */
  private static int bodySize(Exchange exchange) {
    long stated = exchange.context().req().getContentLengthLong();
    return stated < 0 ? Protocol.MAX_BODY_BYTES : (int) Math.min(stated, Protocol.MAX_BODY_BYTES);
  }

  private static RouteAdmission room(int count, String busyWith) {
    return new RouteAdmission(count, "The node is busy with " + busyWith);
  }

  private static Route within(RouteAdmission room, ToIntFunction<Exchange> share, Route route) {
    return exchange -> room.run(exchange, share.applyAsInt(exchange), Duration.ZERO, route);
  }
}
