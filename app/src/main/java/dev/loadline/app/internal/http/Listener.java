package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.Tls;
import dev.loadline.checkpoint.internal.fault.Causes;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.slf4j.LoggerFactory;

/** The server's socket, and the addresses that lead to it. */
final class Listener {

  /** How long a client may neither read nor write. It leaves time to page through rows. */
  static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  private static final int MAX_HEADER_BYTES = 64 * 1024;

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

  private final HttpSettings settings;
  private final Optional<SSLContext> tls;

  Listener(HttpSettings settings) {
    this.settings = settings;
    try {
      tls = settings.keyStore().map(Tls::serving);
      var unused = settings.trust().map(Tls::trusting);
    } catch (IllegalArgumentException e) {
      throw new NodeStartException(String.valueOf(e.getMessage()), e);
    }
  }

  Optional<SSLContext> tls() {
    return tls;
  }

  HttpSettings settings() {
    return settings;
  }

  ServerConnector connector(Server jetty, HttpConfiguration http) {
    http.setUriCompliance(ANY_TEXT_IN_PATHS);
    http.setRequestHeaderSize(MAX_HEADER_BYTES);
    // Jetty's cache of a connection's earlier headers would ignore the letter case of a token.
    http.setHeaderCacheCaseSensitive(true);
    ServerConnector connector =
        new ServerConnector(
            jetty, tls.map(key -> secure(key, http)).orElse(null), new HttpConnectionFactory(http));
    connector.setHost(settings.host());
    connector.setPort(settings.port());
    connector.setIdleTimeout(IDLE_LIMIT.toMillis());
    warnIfExposed();
    return connector;
  }

  /** For callers on this machine. With TLS, it has the name that the certificate is for. */
  URI localUrl(int port) {
    if (tls.isPresent()) {
      return advertisedUrl(port);
    }
    return url(listensEverywhere() ? HttpSettings.DEFAULT.host() : settings.host(), port);
  }

  /** For the other nodes. */
  URI advertisedUrl(int port) {
    return settings
        .advertisedUrl()
        .orElseGet(() -> url(listensEverywhere() ? machineName() : settings.host(), port));
  }

  NodeStartException cannotListen(Throwable failure) {
    Throwable cause = Causes.root(failure);
    String reason = Optional.ofNullable(cause.getMessage()).orElse("the host is unknown");
    return new NodeStartException(
        "HTTP cannot listen on port %s%s: %s. Stop what uses the port, or choose another with --http-port; 0 picks a free one."
                .formatted(settings.port(), isDefaultHost() ? "" : " of " + settings.host(), reason)
            + (isDefaultHost() ? "" : " Check that http.host is an address of this machine."),
        failure);
  }

  private static SslContextFactory.Server secure(SSLContext key, HttpConfiguration http) {
    // Clients check the certificate's name. A probe that calls by address must still be answered.
    http.addCustomizer(new SecureRequestCustomizer(false));
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(key);
    return factory;
  }

  private void warnIfExposed() {
    if (HttpSettings.isLoopback(settings.host())) {
      return;
    }
    if (settings.tokens().isEmpty()) {
      LoggerFactory.getLogger(Listener.class)
          .warn("Anybody who reaches {} can read and change the data.", settings.host());
    } else if (tls.isEmpty()) {
      LoggerFactory.getLogger(Listener.class)
          .warn("HTTP has no TLS, so tokens and rows cross the network in the clear.");
    }
  }

  private boolean isDefaultHost() {
    return settings.host().equals(HttpSettings.DEFAULT.host());
  }

  private boolean listensEverywhere() {
    return settings.host().matches("[0.:]+");
  }

  private URI url(String host, int port) {
    return URI.create(
        "%s://%s:%s"
            .formatted(
                tls.isPresent() ? "https" : "http",
                host.contains(":") ? "[" + host + "]" : host,
                port));
  }

  private static String machineName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      throw new NodeStartException(
          "This machine has no name by which other nodes could find it. Set http.advertisedUrl.",
          e);
    }
  }
}
