package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.reads.PeerSnapshot;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The server and its routes. */
final class HttpApi implements AutoCloseable {

  private static final Duration LAST_RESPONSES_LIMIT = Duration.ofSeconds(2);

  /** Each request holds the read lock, so the write lock is free when none is in progress. */
  private final ReadWriteLock requests = new ReentrantReadWriteLock();

  private final Listener listener;
  private final Javalin server;

  HttpApi(Node node, String nodeId, Listener listener) {
    this.listener = listener;
    server =
        Javalin.create(
            config -> {
              configure(config);
              addGuards(config.routes, nodeId, listener.settings());
              addRoutes(config.routes, node);
            });
    try {
      server.start();
    } catch (JavalinException e) {
      throw listener.cannotListen(e);
    }
  }

  URI url() {
    return listener.localUrl(server.port());
  }

  URI advertisedUrl() {
    return listener.advertisedUrl(server.port());
  }

  /** Gives responses in progress a moment, and then cuts them off. */
  @Override
  public void close() {
    try {
      if (requests.writeLock().tryLock(LAST_RESPONSES_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        requests.writeLock().unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    server.stop();
  }

  private static void addGuards(RoutesConfig routes, String nodeId, HttpSettings settings) {
    routes.before(context -> context.header(Protocol.NODE_HEADER, nodeId));
    routes.before(new LocalGuard(nodeId, settings));
    routes.before(new TokenGuard(settings.tokens()));
  }

  private void addRoutes(RoutesConfig routes, Node node) {
    CommandRoutes commands = new CommandRoutes(node);
    TableRoutes tables = new TableRoutes(node);
    DatasetRoutes dataset = new DatasetRoutes(node);
    StatusRoutes status = new StatusRoutes(node);
    routes.post("/v1/commands", route(commands::submit, "wait"));
    routes.post("/v1/batches", route(commands::submitBatch, "wait"));
    routes.get("/v1/commands", read(commands::findByParameter, "id"));
    routes.get("/v1/commands/<id>", read(commands::findByPath));
    routes.get("/v1/dataset", route(dataset::describe));
    routes.get("/v1/tables/{name}/dates", read(dataset::dates));
    routes.get("/v1/history", read(new HistoryRoute(node)::page, HistoryRoute.parameters()));
    routes.get("/v1/tables", route(tables::list));
    routes.get("/v1/tables/{name}/rows", read(tables::rows, "where", "limit", "page", "count"));
    routes.get("/v1/changes", route(new ChangesRoute(node)::stream, "from", "table", "follow"));
    routes.post("/v1/sql", read(new SqlRoute(node)::query, "timeLimit", "maxRows"));
    routes.get("/v1/segments", route(status::segments));
    SnapshotRoutes snapshots = new SnapshotRoutes(node.snapshots());
    routes.get("/v1/snapshots", route(new Gathered(node, snapshots::list)));
    routes.post("/v1/snapshots", route(new Gathered(node, snapshots::take)));
    routes.post("/v1/verify", route(new Gathered(node, new VerifyRoute(node.snapshots())::verify)));
    ProjectionRoutes projections = new ProjectionRoutes(node);
    routes.get("/v1/projections", route(new Gathered(node, projections::list)));
    routes.post(
        "/v1/projections/{name}/reset",
        route(new Gathered(node, projections::reset), "to", "rows"));
    routes.get("/v1/watches", route(new Gathered(node, new WatchRoutes(node)::list)));
    routes.get("/metrics", route(status::metrics));
    routes.get("/health/live", route(status::live));
    routes.get("/health/ready", route(status::ready));
    addPeerRoutes(routes, new PeerRoutes(node));
    ConsoleFiles.addTo(routes);
    routes.exception(HttpResponseException.class, Problem::respond);
    routes.exception(Exception.class, Problem::respond);
  }

  private void addPeerRoutes(RoutesConfig routes, PeerRoutes peers) {
    routes.post(PeerSnapshot.PATH, route(peers::open, "segment", "need"));
    routes.post(PeerSnapshot.PATH + "/{id}", route(peers::ask));
    routes.delete(PeerSnapshot.PATH + "/{id}", route(peers::release));
    routes.get(SegmentReports.PEER_PATH, route(peers::segments));
  }

  private Handler read(Route route, String... parameters) {
    return route(route, ReadRequest.parameters(parameters));
  }

  private Handler route(Route route, String... parameters) {
    return context -> {
      requests.readLock().lock();
      try {
        route.handle(new Exchange(context, parameters));
      } catch (Exception | Error e) {
        Problem.respond(e, context);
      } finally {
        requests.readLock().unlock();
      }
    };
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(new Problem.ForJetty()));
    config.jetty.modifyServletContextHandler(
        servlets -> servlets.getServletHandler().setDecodeAmbiguousURIs(true));
    config.jetty.addConnector(listener::connector);
  }
}
