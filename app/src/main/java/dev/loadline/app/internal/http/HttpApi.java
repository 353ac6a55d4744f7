package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.protocol.Protocol;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The server and its routes. */
final class HttpApi implements AutoCloseable {

  private static final String HOST = "127.0.0.1";
  private static final int MAX_HEADER_BYTES = 64 * 1024;

  /** How long a client may neither read nor write. It leaves time to page through rows. */
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  private static final Duration LAST_RESPONSES_LIMIT = Duration.ofSeconds(2);

  /** Ids and table names are any text, and no path here leads to a file. */
  private static final UriCompliance ANY_TEXT_IN_PATHS =
      UriCompliance.DEFAULT.with(
          "ANY_TEXT_IN_PATHS",
          Violation.AMBIGUOUS_EMPTY_SEGMENT,
          Violation.AMBIGUOUS_PATH_ENCODING,
          Violation.AMBIGUOUS_PATH_PARAMETER,
          Violation.AMBIGUOUS_PATH_SEGMENT,
          Violation.AMBIGUOUS_PATH_SEPARATOR,
          Violation.SUSPICIOUS_PATH_CHARACTERS);

  /** Each request holds the read lock, so the write lock is free when none is in progress. */
  private final ReadWriteLock requests = new ReentrantReadWriteLock();

  private final Javalin server;

  HttpApi(Node node, String nodeId, int port) {
    server =
        Javalin.create(
            config -> {
              configure(config, port);
              addRoutes(config.routes, node, nodeId);
            });
    try {
      server.start();
    } catch (JavalinException e) {
      throw new NodeStartException(
          ("HTTP cannot listen on port %s: %s. Stop what uses the port, or choose another with"
                  + " --http-port; 0 picks a free one.")
              .formatted(port, rootCause(e).getMessage()),
          e);
    }
  }

  URI url() {
    return URI.create("http://" + HOST + ":" + server.port());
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

  private void addRoutes(RoutesConfig routes, Node node, String nodeId) {
    CommandRoutes commands = new CommandRoutes(node);
    TableRoutes tables = new TableRoutes(node);
    StatusRoutes status = new StatusRoutes(node);
    routes.before(context -> context.header(Protocol.NODE_HEADER, nodeId));
    routes.before(new LocalGuard(nodeId));
    routes.post("/v1/commands", route(commands::submit, "wait"));
    routes.post("/v1/batches", route(commands::submitBatch, "wait"));
    routes.get("/v1/commands", route(commands::findByParameter, "id"));
    routes.get("/v1/commands/<id>", route(commands::findByPath));
    routes.get("/v1/tables", route(tables::list));
    routes.get("/v1/tables/{name}/rows", route(tables::rows, "where", "limit", "count"));
    routes.post("/v1/sql", route(new SqlRoute(node)::query, "timeLimit", "maxRows"));
    routes.get("/v1/segments", route(status::segments));
    routes.get("/metrics", route(status::metrics));
    routes.get("/health/live", route(status::live));
    routes.get("/health/ready", route(status::ready));
    routes.exception(HttpResponseException.class, Problem::respond);
    routes.exception(Exception.class, Problem::respond);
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

  private static void configure(JavalinConfig config, int port) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(new Problem.ForJetty()));
    config.jetty.modifyServletContextHandler(
        servlets -> servlets.getServletHandler().setDecodeAmbiguousURIs(true));
    config.jetty.addConnector((jetty, http) -> connector(jetty, http, port));
  }

  private static ServerConnector connector(Server jetty, HttpConfiguration http, int port) {
    http.setUriCompliance(ANY_TEXT_IN_PATHS);
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    ServerConnector connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
    connector.setHost(HOST);
    connector.setPort(port);
    connector.setIdleTimeout(IDLE_LIMIT.toMillis());
    return connector;
  }

  private static Throwable rootCause(Throwable failure) {
    return failure.getCause() == null ? failure : rootCause(failure.getCause());
  }

  private interface Route {
    void handle(Exchange exchange) throws IOException;
  }
}
