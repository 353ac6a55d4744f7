package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.postgres.PostgresListener;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.app.internal.protocol.SecretFile;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A node with its HTTP API, and perhaps PostgreSQL's protocol. A lasting one tells clients its
 * address through the data folder.
 */
public final class ServedNode implements AutoCloseable {

  private final Node node;
  private final HttpApi api;
  private final NodeFile address;
  private @Nullable PostgresListener postgres;
  private boolean closed;

  private ServedNode(Node node, HttpApi api, NodeFile address) {
    this.node = node;
    this.api = api;
    this.address = address;
  }

  /** Returns once the API answers, which it does while the segments still recover. */
  public static ServedNode start(NodeSettings settings, Path datasetFile, HttpSettings http) {
    String checksum = NodeFile.checksumOf(datasetFile);
    Listener listener = new Listener(http);
    Node node = Node.start(settings);
    String id = UUID.randomUUID().toString();
    Optional<BearerToken> token =
        http.needsSecrets() ? Optional.of(BearerToken.random()) : Optional.empty();
    HttpApi api;
    TokenGuard guard;
    try {
      NodeFile.delete(settings.dataDir());
      node.reads().peers().identifyBy(http.credentials());
      guard =
          token
              .map(ofThisRun -> new TokenGuard(settings.dataDir().toAbsolutePath(), ofThisRun))
              .orElseGet(() -> new TokenGuard(http.tokens()));
      api = node.threads().call(() -> new HttpApi(node, id, listener, guard));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }

    var address =
        new NodeFile(
            api.url(),
            api.advertisedUrl(),
            id,
            settings.dataset().name(),
            datasetFile,
            checksum,
            token);
    ServedNode served = new ServedNode(node, api, address);
    try {
      http.postgresPort()
          .ifPresent(
              port ->
                  served.postgres =
                      node.threads()
                          .call(
                              () ->
                                  new PostgresListener(
                                      node, http.host(), port, listener.tls(), guard.all())));
      if (settings.lifetime() == Lifetime.LASTING) {
        address.write(settings.dataDir());
      }
      // Only now, since the other nodes read that file when they call.
      node.advertise(api.advertisedUrl());
      return served;
    } catch (RuntimeException e) {
      served.close();
      throw e;
    }
  }

  public Node node() {
    return node;
  }

  public NodeFile address() {
    return address;
  }

  public OptionalInt postgresPort() {
    return postgres == null ? OptionalInt.empty() : OptionalInt.of(postgres.port());
  }

  /** The console's address. If the node made its own token, it signs in, and so is a secret. */
  public String consoleLink() {
    String home = address.url() + "/";
    return address.token().isEmpty()
        ? home
        : home + "#token=" + SecretFile.tokenIn(node.settings().dataDir()).reveal();
  }

  /** The API outlasts the segments, so that their last outcomes reach those who wait. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (node;
        api;
        var unused = postgres) {
      NodeFile.delete(node.settings().dataDir());
      node.drain();
    }
  }
}
