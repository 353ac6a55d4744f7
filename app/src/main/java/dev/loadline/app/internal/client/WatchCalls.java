package dev.loadline.app.internal.client;

import dev.loadline.connectors.internal.watch.WatchStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Calls about a node's watches, which throw as those of {@link NodeClient} do. */
public record WatchCalls(NodeClient client) {

  public List<WatchStatus> list() {
    return client.ask("/v1/watches", WatchCalls::read);
  }

  private static List<WatchStatus> read(ReplyFields answer) throws IOException {
    List<WatchStatus> statuses = new ArrayList<>();
    for (ReplyFields status : answer.list("watches")) {
      statuses.add(
          new WatchStatus(
              status.text("watch"),
              (int) status.number("segment"),
              status.find("scope").orElse(null),
              WatchStatus.State.valueOf(status.text("state")),
              status.number("pendingFiles"),
              status.find("oldest").map(Instant::parse).orElse(null),
              status.find("firesAt").map(Instant::parse).orElse(null),
              status.text("detail"),
              status.find("lag").map(Long::valueOf).orElse(null)));
    }
    return statuses;
  }
}
