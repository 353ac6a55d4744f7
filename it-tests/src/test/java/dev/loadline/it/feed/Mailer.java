package dev.loadline.it.feed;

import dev.loadline.processor.projection.RowChanged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.axonframework.messaging.eventhandling.annotation.EventHandler;

/** A handler that appends to a file, and fails while that file is missing. */
public final class Mailer {
  private final Path outbox;

  public Mailer(Path outbox) {
    this.outbox = outbox;
  }

  @EventHandler
  public void on(RowChanged change) throws IOException {
    Files.writeString(outbox, change.row().get("Id") + "\n", StandardOpenOption.APPEND);
  }
}
