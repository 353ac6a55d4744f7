package dev.loadline.app.internal.protocol;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Where a node listens, and for whom.
 *
 * @param advertisedUrl where the other nodes find this one, if not at its host and port
 * @param tokens each role's, of which the first is the one to show; empty if the dataset file has
 *     none
 * @param allowAnonymous whether callers need no token
 * @param trust the certificates that vouch for nodes, in place of the JDK's
 * @param postgresPort where PostgreSQL's protocol is served too, with the same host, TLS and tokens
 */
public record HttpSettings(
    String host,
    int port,
    Optional<URI> advertisedUrl,
    Map<AccessRole, List<BearerToken>> tokens,
    boolean allowAnonymous,
    Optional<KeyFile> keyStore,
    Optional<Path> trust,
    OptionalInt postgresPort) {

  public static final int USUAL_POSTGRES_PORT = 5470;

  public static final HttpSettings DEFAULT =
      new HttpSettings(
          "127.0.0.1",
          8470,
          Optional.empty(),
          Map.of(),
          false,
          Optional.empty(),
          Optional.empty(),
          OptionalInt.empty());

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])){3}|::1|\\[::1]");

  /** A node's private key and certificate. */
  public record KeyFile(Path file, String password) {

    @Override
    public String toString() {
      return file.toString();
    }
  }

  /** Goes by the text alone, since what a name resolves to can change. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  public HttpSettings withPort(int other) {
    return new HttpSettings(
        host, other, advertisedUrl, tokens, allowAnonymous, keyStore, trust, postgresPort);
  }

  public HttpSettings withPostgresPort(int other) {
    return new HttpSettings(
        host, port, advertisedUrl, tokens, allowAnonymous, keyStore, trust, OptionalInt.of(other));
  }

  /** Whether the node has to make its own secrets. */
  public boolean needsSecrets() {
    return tokens.isEmpty() && !allowAnonymous;
  }

  /** For a node that only its own process calls. It still asks others for a token. */
  public HttpSettings onLoopback(int other) {
    return new HttpSettings(
        DEFAULT.host,
        other,
        Optional.empty(),
        tokens,
        allowAnonymous,
        Optional.empty(),
        Optional.empty(),
        OptionalInt.empty());
  }

  /** What this node shows to others, and what it trusts. */
  public Credentials credentials() {
    return new Credentials(
        Optional.ofNullable(tokens.get(AccessRole.NODE))
            .or(() -> Optional.ofNullable(tokens.get(AccessRole.WRITE)))
            .or(() -> Optional.ofNullable(tokens.get(AccessRole.READ)))
            .map(List::getFirst),
        trust);
  }
}
