package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.node.Scheduler;
import dev.loadline.app.internal.node.runtime.NodeThreads;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for PostgreSQL's clients, and gives each a thread. */
public final class PostgresListener implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(PostgresListener.class);

  static final int MOST_SESSIONS = 100;

  /** The rest is for those that have yet to sign in, or only cancel. */
  private static final int MOST_CONNECTIONS = 2 * MOST_SESSIONS;

  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  private final Node node;
  private final Handshake handshake;
  private final ServerSocket listener;
  private final Map<ClientConnection, Thread> connections = new ConcurrentHashMap<>();
  private final Semaphore sessions = new Semaphore(MOST_SESSIONS);
  private final Scheduler checks = new Scheduler("loadline-postgres-clients");

  /** With no tokens, it lets anybody in. Call it on a thread of the node. */
  public PostgresListener(
      Node node, String host, int port, Optional<SSLContext> tls, List<BearerToken> tokens) {
    this.node = node;
    handshake = new Handshake(tls, tokens);
    try {
      listener = new ServerSocket(port, MOST_CONNECTIONS, InetAddress.getByName(host));
    } catch (IOException e) {
      throw new NodeStartException(
          "PostgreSQL's protocol cannot listen on port %s: %s. Stop what uses the port, or choose another with --postgres-port; 0 picks a free one."
              .formatted(port, e.getMessage()),
          e);
    }
    var unused =
        checks.scheduleWithFixedDelay(
            () -> connections.keySet().forEach(ClientConnection::check),
            0,
            CHECK_INTERVAL.toMillis(),
            TimeUnit.MILLISECONDS);
    NodeThreads.startEssential("loadline-postgres", this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() {
    checks.shutdownNow();
    try {
      listener.close();
      connections.keySet().forEach(ClientConnection::cutOff);
      for (Thread session : connections.values()) {
        session.join(Duration.ofSeconds(2));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        ClientConnection connection = new ClientConnection(listener.accept());
        if (connections.size() < MOST_CONNECTIONS) {
          Thread thread =
              Thread.ofPlatform()
                  .daemon()
                  .name("loadline-postgres-session")
                  .unstarted(() -> serve(connection));
          connections.put(connection, thread);
          thread.start();
        } else {
          connection.end(tooMany());
        }
      } catch (IOException | OutOfMemoryError e) {
        // Such as too many open files, which passes.
        LockSupport.parkNanos(listener.isClosed() ? 0 : CHECK_INTERVAL.toNanos());
      }
    }
  }

  private void serve(ClientConnection connection) {
    try {
      handshake
          .run(connection, this::cancel)
          .ifPresent(settings -> runSession(connection, settings));
    } catch (StatementException refusal) {
      connection.end(refusal);
    } catch (ClientConnection.Broken e) {
      LOG.debug("A PostgreSQL client has left.", e);
    } finally {
      connection.cutOff();
      connections.remove(connection);
    }
  }

  private void runSession(ClientConnection connection, SessionSettings settings) {
    if (!sessions.tryAcquire()) {
      throw tooMany();
    }
    try (StatementRunner runner = new StatementRunner(node, connection, settings)) {
      new PostgresSession(connection, settings, runner).run();
    } finally {
      sessions.release();
    }
  }

  private void cancel(long key) {
    connections.keySet().stream()
        .filter(connection -> connection.cancelKey() == key)
        .forEach(ClientConnection::cancel);
  }

  private static StatementException tooMany() {
    return Failures.of(
        SqlState.TOO_MANY_CONNECTIONS,
        "The node has %s sessions, which is its limit. Close some, or try again.",
        MOST_SESSIONS);
  }
}
