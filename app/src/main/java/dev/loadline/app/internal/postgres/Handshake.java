package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.sql.internal.plan.SqlState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import javax.net.ssl.SSLContext;

/** Takes a connection from its first byte to where it may send statements. */
final class Handshake {

  private static final int PROTOCOL_3 = 3 << 16;
  private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
  private static final int TLS_REQUEST = CANCEL_REQUEST + 1;
  private static final int GSS_REQUEST = CANCEL_REQUEST + 2;
  static final int MOST_BYTES = 10_000;

  private final Optional<SSLContext> tls;
  private final Optional<ScramLogin> login;

  Handshake(Optional<SSLContext> tls, List<BearerToken> tokens) {
    this.tls = tls;
    login = tokens.isEmpty() ? Optional.empty() : Optional.of(new ScramLogin(tokens));
  }

  /**
   * Empty if the client only came to cancel another's statement. A refusal is a {@link
   * StatementException}.
   */
  Optional<SessionSettings> run(ClientConnection client, LongConsumer cancel) {
    FrontendMessage message = client.readStartup(MOST_BYTES);
    int code = message.int32();
    boolean isSecure = false;
    while (!isSecure && (code == TLS_REQUEST || code == GSS_REQUEST)) {
      isSecure = code == TLS_REQUEST && tls.isPresent();
      client.out.int8(isSecure ? 'S' : 'N');
      client.flush();
      if (isSecure) {
        client.startTls(tls.orElseThrow());
      }
      message = client.readStartup(MOST_BYTES);
      code = message.int32();
    }
    if (code == CANCEL_REQUEST) {
      cancel.accept(message.int64());
      return Optional.empty();
    }
    if (code >>> Short.SIZE != PROTOCOL_3 >>> Short.SIZE) {
      throw Failures.of(
          SqlState.PROTOCOL_VIOLATION,
          "This port speaks version 3 of PostgreSQL's protocol, and the client does not.");
    }
    if (tls.isPresent() && !isSecure) {
      throw Failures.of(
          SqlState.INVALID_AUTHORIZATION_SPECIFICATION,
          "This node takes only connections with TLS. Set sslmode=verify-full, or require.");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name = message.text(); !name.isEmpty(); name = message.text()) {
      parameters.put(name, message.text());
    }
    negotiate(
        client.out,
        code,
        parameters.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList());
    login.ifPresent(scram -> scram.run(client));
    client.signIn();
    return Optional.of(new SessionSettings(parameters));
  }

  private static void negotiate(BackendMessages out, int version, List<String> extensions) {
    if (version != PROTOCOL_3 || !extensions.isEmpty()) {
      out.begin('v').int32(PROTOCOL_3).int32(extensions.size());
      extensions.forEach(out::text);
      out.end();
    }
  }
}
