package dev.loadline.app.internal.http;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.reads.PeerSnapshot;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;

/**
 * Every route, with the parameters that it takes. {@code openapi.yaml} describes the public ones.
 */
public final class Routes {

  /** One route. A node makes its handler once. */
  public record Entry(
      HandlerType method, String path, Function<Node, Route> handler, List<String> parameters) {

    /** Its {@code wait} is for commands to run, and not for a segment to serve a read. */
    boolean awaitsOutcomes() {
      return parameters.equals(List.of("wait")) && !path.endsWith("/cancel");
    }

    private Entry taking(String... own) {
      return new Entry(method, path, handler, List.of(own));
    }

    /** It reads the dataset, and so also takes what every read does. */
    private Entry reading(String... own) {
      return taking(ReadRequest.parameters(own));
    }

    /** Each node answers it for its own segments. */
    private Entry gathered() {
      return new Entry(
          method, path, node -> new AllNodesRoute(node, handler.apply(node)), parameters);
    }
  }

  public static final List<Entry> PUBLIC =
      List.of(
          route(POST, "/v1/commands", node -> new CommandRoutes(node)::submit).taking("wait"),
          route(POST, "/v1/batches", node -> new CommandRoutes(node)::submitBatch).taking("wait"),
          route(GET, "/v1/commands", node -> new OutcomeRoute(node)::find).reading("id"),
          route(GET, "/v1/commands/<id>", node -> new OutcomeRoute(node)::find).reading(),
          route(POST, "/v1/commands/<id>/cancel", node -> new CancelRoute(node)::cancel)
              .taking("wait"),
          route(POST, "/v1/cancel", node -> new CancelRoute(node)::cancel).taking("id", "wait"),
          route(GET, "/v1/history", node -> new HistoryRoute(node)::page)
              .reading(HistoryRoute.parameters()),
          route(GET, "/v1/failures", node -> new FailureRoutes(node)::list).reading(),
          route(GET, "/v1/rejects", node -> new OutcomeRoute(node)::rejects).reading("id"),
          route(GET, "/v1/sent", node -> new FailureRoutes(node)::sent).taking("position"),
          route(GET, "/v1/seals", node -> new SealsRoute(node)::list).reading(),
          route(GET, "/v1/dataset", node -> new DatasetRoutes(node)::describe),
          route(GET, "/v1/tables", node -> new TableRoutes(node)::list),
          route(GET, "/v1/tables/{name}/rows", node -> new TableRoutes(node)::rows)
              .reading("where", "limit", "page", "count", "format", "spool", "asOf"),
          route(GET, "/v1/tables/{name}/diff", node -> new PastRoutes(node)::diff)
              .reading("from", "to", "dryRun", "where", "limit", "format", "spool"),
          route(GET, "/v1/tables/{name}/trace", node -> new PastRoutes(node)::trace)
              .reading("where", "format", "spool"),
          route(GET, "/v1/tables/{name}/dates", node -> new DatasetRoutes(node)::dates)
              .reading("asOf"),
          route(POST, "/v1/sql", node -> new SqlRoute(node)::query)
              .reading("timeLimit", "maxRows", "limit", "format", "spool", "asOf"),
          route(GET, "/v1/changes", node -> new ChangesRoute(node)::stream)
              .taking("from", "table", "follow"),
          route(GET, "/v1/segments", node -> new StatusRoutes(node)::segments),
          route(GET, "/v1/disk", node -> new DiskRoute(node)::describe),
          route(GET, "/v1/watches", node -> new WatchRoutes(node)::list).gathered(),
          route(GET, "/v1/projections", node -> new ProjectionRoutes(node)::list).gathered(),
          route(POST, "/v1/projections/{name}/reset", node -> new ProjectionRoutes(node)::reset)
              .taking("to", "rows")
              .gathered(),
          route(GET, "/v1/snapshots", node -> new SnapshotRoutes(node.snapshots())::list)
              .gathered(),
          route(POST, "/v1/snapshots", node -> new SnapshotRoutes(node.snapshots())::take)
              .gathered(),
          route(GET, "/v1/backup", node -> new BackupRoute(node)::stream).taking("timeLimit"),
          route(POST, "/v1/verify", node -> new VerifyRoute(node.snapshots())::verify).gathered(),
          route(GET, "/metrics", node -> new StatusRoutes(node)::metrics),
          route(GET, "/health/live", node -> new StatusRoutes(node)::live),
          route(GET, "/health/ready", node -> new StatusRoutes(node)::ready).taking("segments"));

  /** What nodes ask of each other. */
  static final List<Entry> PEER =
      List.of(
          route(POST, PeerSnapshot.PATH, node -> new PeerRoutes(node)::open)
              .taking("segment", "need"),
          route(POST, PeerSnapshot.PATH + "/{id}", node -> new PeerRoutes(node)::ask),
          route(DELETE, PeerSnapshot.PATH + "/{id}", node -> new PeerRoutes(node)::release),
          route(GET, SegmentReports.PEER_PATH, node -> new PeerRoutes(node)::segments));

  private Routes() {}

  private static Entry route(HandlerType method, String path, Function<Node, Route> handler) {
    return new Entry(method, path, handler, List.of());
  }
}
