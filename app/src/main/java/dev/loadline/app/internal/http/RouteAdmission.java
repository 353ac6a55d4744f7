package dev.loadline.app.internal.http;

import dev.loadline.app.internal.query.Admission;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;

/** An {@link Admission} for routes. */
final class RouteAdmission {

  private final Admission room;
  private final String refusal;

  /** {@code refusal} is what a request that gets no room is told. */
  RouteAdmission(int count, String refusal) {
    room = new Admission(count);
    this.refusal = refusal;
  }

  /** Runs the route with this many permits, or throws a 503 once the patience is used up. */
  void run(Exchange exchange, int count, Duration patience, Route route) throws IOException {
    if (count == 0) {
      route.handle(exchange);
      return;
    }
    try (var unused =
        room.enter(exchange.caller(), count, patience)
            .orElseThrow(() -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, refusal))) {
      route.handle(exchange);
    }
  }

  void checkHolders() {
    room.checkHolders();
  }
}
