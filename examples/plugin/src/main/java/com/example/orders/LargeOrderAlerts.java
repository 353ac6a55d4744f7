package com.example.orders;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.axonframework.messaging.eventhandling.annotation.EventHandler;
import org.axonframework.messaging.eventhandling.processing.streaming.token.ReplayToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** A plain projection. After a crash it may repeat an alert; after a reset it repeats none. */
public final class LargeOrderAlerts {

  private static final Path ALERTS = Path.of("alerts.txt");

  @EventHandler
  public void on(RowChanged change, TrackingToken token) throws IOException {
    if (change.table().name().equals("LargeOrders")
        && change.kind() == RowChanged.Kind.CREATE
        && !ReplayToken.isReplay(token)) {
      Row order = change.row();
      String alert = "%s is large: %s%n".formatted(order.get("OrderId"), order.get("Amount"));
      Files.writeString(ALERTS, alert, CREATE, APPEND);
    }
  }
}
