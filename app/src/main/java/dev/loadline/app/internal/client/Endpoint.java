package dev.loadline.app.internal.client;

import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Requests to one node. They use {@link HttpURLConnection}, since the JDK's newer client sets up
 * TLS whether it is needed or not, which would be most of a short call's time.
 */
final class Endpoint {

  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);
  private static final int QUERY_FAILED = 422;

  private final URI url;
  private final @Nullable String nodeId;
  private volatile Optional<BearerToken> token;
  private volatile boolean searched;
  private final Optional<SSLSocketFactory> trust;

  /** With no {@code nodeId}, any node at the address will do. */
  Endpoint(URI url, @Nullable String nodeId, Credentials credentials) {
    this.url = url;
    this.nodeId = nodeId;
    token = credentials.token();
    searched =
        token.isPresent()
            || nodeId != null
            || !HttpSettings.isLoopback(String.valueOf(url.getHost()));
    trust = credentials.trust().map(file -> Tls.trusting(file).getSocketFactory());
  }

  URI url() {
    return url;
  }

  /** A connection whose response has a status of success. */
  HttpURLConnection get(String target, Duration readLimit) throws IOException {
    return get(target, readLimit, "*/*");
  }

  HttpURLConnection get(String target, Duration readLimit, String accepted) throws IOException {
    HttpURLConnection connection = openWithToken(target, readLimit);
    connection.setRequestProperty("Accept", accepted);
    connect(connection);
    return checked(connection);
  }

  /** As {@link #get}. The body is streamed, which also keeps the JDK from sending it twice. */
  HttpURLConnection post(String target, String contentType, byte[] content, Duration readLimit)
      throws IOException {
    return post(target, contentType, content, readLimit, "*/*");
  }

  HttpURLConnection post(
      String target, String contentType, byte[] content, Duration readLimit, String accepted)
      throws IOException {
    HttpURLConnection connection = openWithToken(target, readLimit);
    connection.setRequestProperty("Accept", accepted);
    connection.setDoOutput(true);
    connection.setFixedLengthStreamingMode(content.length);
    connection.setRequestProperty("Content-Type", contentType);
    connect(connection);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(content);
    }
    return checked(connection);
  }

  /** Whether the very node answers, however healthy it is. */
  boolean isThere() {
    try {
      HttpURLConnection connection = open("/health/live", CONNECT_LIMIT);
      connection.connect();
      return nodeId != null && nodeId.equals(connection.getHeaderField(Protocol.NODE_HEADER));
    } catch (SSLException e) {
      requireTrusted(e);
      return false;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  private HttpURLConnection openWithToken(String target, Duration readLimit) throws IOException {
    if (!searched) {
      token = ownersToken(readLimit);
      searched = true;
    }
    HttpURLConnection connection = open(target, readLimit);
    token.ifPresent(shown -> connection.setRequestProperty("Authorization", shown.authorization()));
    return connection;
  }

  /** A node on this machine names its data folder, which only its owner can read. */
  private Optional<BearerToken> ownersToken(Duration readLimit) throws IOException {
    HttpURLConnection probe = open("/health/live", readLimit);
    connect(probe);
    try {
      return Optional.ofNullable(probe.getHeaderField(Protocol.FOLDER_HEADER))
          .flatMap(folder -> NodeFile.tokenFor(url, folder));
    } finally {
      probe.disconnect();
    }
  }

  private HttpURLConnection open(String target, Duration readLimit) throws IOException {
    URI address = URI.create(url.toString().replaceFirst("/+$", "") + target);
    var connection = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) CONNECT_LIMIT.toMillis());
    connection.setReadTimeout((int) readLimit.toMillis());

    if (connection instanceof HttpsURLConnection secure) {
      trust.ifPresent(secure::setSSLSocketFactory);
    }
    if (nodeId != null) {
      connection.setRequestProperty(Protocol.NODE_HEADER, nodeId);
    }
    return connection;
  }

  private void connect(HttpURLConnection connection) {
    try {
      connection.connect();
    } catch (IOException e) {
      requireTrusted(e);
      throw new NoAnswerException(
          "No node answers at %s (%s). Check the address, and that the node runs."
              .formatted(url, e.getMessage()),
          e);
    }
  }

  private void requireTrusted(IOException failure) {
    if (failure.getCause() instanceof CertificateException cause) {
      throw new RefusedException(
          0,
          "The certificate of %s is not trusted (%s). Nothing was sent.\nCall the name that it is for, and name the file of its authority in http.tls.trust or %s."
              .formatted(url, cause.getMessage(), Credentials.TRUST_VARIABLE));
    }
  }

  private HttpURLConnection checked(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    // The JDK drops the body of this answer to a streamed request.
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw new RefusedException(
          status,
          "The node at %s %s. Nothing was done.\nSet %s to what the node's owner gets from: loadline token\nOr set the variables of http.tokens in the dataset file. With --url, name that file with -c."
              .formatted(
                  url,
                  token.isEmpty() ? "needs a bearer token" : "does not know the bearer token",
                  Credentials.TOKEN_VARIABLE));
    }
    if (connection.getHeaderField(Protocol.NODE_HEADER) == null
        && !"application/problem+json".equals(connection.getContentType())) {
      throw new RefusedException(0, url + " is not a Loadline node. Check the address.");
    }
    if (status / 100 == 2) {
      return connection;
    }
    try (InputStream body = connection.getErrorStream()) {
      throw failure(status, ReplyFields.parse(body == null ? new byte[0] : body.readAllBytes()));
    }
  }

  private static RuntimeException failure(int status, ReplyFields problem) throws IOException {
    String detail = problem.text("detail");
    if (status == QUERY_FAILED) {
      return new QueryFailedException(detail, 0);
    }
    if (!isRefusal(status)) {
      return new NoAnswerException(detail);
    }
    return new RefusedException(status, detail, problem);
  }

  /** A misdirected request is not at fault: its node has gone. */
  static boolean isRefusal(long status) {
    return status / 100 == 4 && status != 421;
  }
}
