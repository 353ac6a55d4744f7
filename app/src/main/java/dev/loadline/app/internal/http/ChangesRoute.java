package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.projection.changes.MergedChanges;
import dev.loadline.processor.internal.projection.changes.TableFilter;
import dev.loadline.processor.internal.projection.json.ChangeJson;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The change feed, one JSON object a line. While it waits, a blank line shows that both ends live.
 */
final class ChangesRoute {
  /** Each takes a thread, and a Kafka client for every segment. */
  private static final int MOST_LISTENERS = 16;

  private static final Duration WAIT = Duration.ofMillis(500);

  private final Node node;
  private final Definition dataset;
  private final RouteAdmission listeners;

  ChangesRoute(Node node) {
    this.node = node;
    this.dataset = Definition.of(node.settings().dataset());
    this.listeners =
        new RouteAdmission(
            MOST_LISTENERS,
            "The node already sends changes to %s listeners. Try later, or read the Kafka topic %s.changes."
                .formatted(MOST_LISTENERS, dataset.name()));
  }

  void stream(Exchange exchange) throws IOException {
    TableFilter filter = new TableFilter(published(exchange.parameters("table")));
    boolean follow = exchange.flag("follow");
    var from = PointParameter.read(exchange, "from", node);
    listeners.run(
        exchange,
        1,
        Duration.ZERO,
        admitted -> {
          try (MergedChanges changes = node.projections().changes(from, follow)) {
            PastRoutes.sayTrimmed(admitted, changes.trimmedBefore());
            respond(admitted, changes, filter, follow);
          }
        });
  }

  private void respond(Exchange exchange, MergedChanges changes, TableFilter filter, boolean follow)
      throws IOException {
    OutputStream body = exchange.stream("application/x-ndjson");
    try {
      send(changes, filter, follow, body);
    } catch (RuntimeException e) {
      Problem problem = Problem.of(e);
      body.write(Exchange.object(problem::writeFields));
      body.write('\n');
      body.flush();
      throw problem;
    }
    body.close();
  }

  private void send(MergedChanges changes, TableFilter filter, boolean follow, OutputStream body)
      throws IOException {
    ChangeJson json = new ChangeJson(dataset.name());
    long[] sent = new long[dataset.segments()];
    while (!node.isStopping()) {
      Optional<ChangeEvent> next = changes.next();
      if (next.isPresent()) {
        for (ChangeEvent event : filter.pass(next.get())) {
          body.write(json.value(event, ++sent[event.operation().segment()]));
          body.write('\n');
        }
      } else if (follow) {
        body.write('\n');
        body.flush();
        changes.await(WAIT);
      } else {
        return;
      }
    }
    throw new Problem(HttpStatus.SERVICE_UNAVAILABLE, "The node is stopping.");
  }

  private Set<String> published(List<String> asked) {
    List<String> published =
        dataset.tables().values().stream()
            .filter(Table::publishesChanges)
            .map(Table::name)
            .toList();
    if (published.isEmpty()) {
      throw new IllegalArgumentException(
          "No table publishes its changes. Add changes: true to one, and restart.");
    }
    for (String name : asked) {
      if (!dataset.tables().containsKey(name)) {
        throw new Problem(
            HttpStatus.NOT_FOUND,
            "There is no table " + Names.quote(name) + "." + Names.hint(name, published));
      }
      if (!published.contains(name)) {
        throw new IllegalArgumentException(
            "The table %s does not publish its changes. Add changes: true to it, and restart."
                .formatted(name));
      }
    }
    return Set.copyOf(asked);
  }
}
