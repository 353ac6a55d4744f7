package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.AccessRole;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.SecretFile;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses requests whose bearer token does not allow them. A GET reads and all else writes, so a
 * new route is guarded unasked. The exceptions are exact paths, which no other spelling matches.
 */
final class TokenGuard implements Handler {

  private static final String ROLE = AccessRole.class.getName();
  private static final Set<String> PROBES = Set.of("/health/live", "/health/ready");
  private static final Set<String> POSTS_THAT_READ = Set.of("/v1/sql");

  private static final String HINT = TokenGuard.class.getName();

  private final Map<AccessRole, List<BearerToken>> tokens;
  private final Optional<Path> dataDir;
  private final String hint;

  /** Asks for the dataset file's tokens, or for nothing if there are none. */
  TokenGuard(Map<AccessRole, List<BearerToken>> tokens) {
    this.tokens = tokens;
    dataDir = Optional.empty();
    hint = "It is one of http.tokens. Beside the dataset file, this prints it: loadline token";
  }

  /** Asks for the data folder's lasting token, or for that of this run. */
  TokenGuard(Path dataDir, BearerToken ofThisRun) {
    tokens = Map.of(AccessRole.NODE, List.of(SecretFile.tokenIn(dataDir), ofThisRun));
    this.dataDir = Optional.of(dataDir);
    hint = "For the node's owner, this prints it: loadline token --data-dir " + shellWord(dataDir);
  }

  /** Each of them may read. */
  List<BearerToken> all() {
    return tokens.values().stream().flatMap(List::stream).toList();
  }

  static AccessRole roleOf(Context context) {
    return Objects.requireNonNullElse(context.<AccessRole>attribute(ROLE), AccessRole.ANONYMOUS);
  }

  static void require(Context context, AccessRole needed) {
    AccessRole role = roleOf(context);
    if (role.includes(needed)) {
      return;
    }
    if (role == AccessRole.ANONYMOUS) {
      context.header("WWW-Authenticate", "Bearer");
      String hint = context.attribute(HINT);
      throw new Problem(
          HttpStatus.UNAUTHORIZED,
          "The request has no bearer token that this node knows. Nothing was done."
              + " Send the header Authorization: Bearer TOKEN. "
              + hint,
          json -> json.writeStringField("hint", hint));
    }
    throw new Problem(
        HttpStatus.FORBIDDEN,
        "This needs a %s token, and the request has a %s token. Nothing was done."
            .formatted(name(needed), name(role)));
  }

  @Override
  public void handle(Context context) {
    AccessRole role = shownBy(Objects.requireNonNullElse(context.header("Authorization"), ""));
    context.attribute(ROLE, role);
    if (role == AccessRole.ANONYMOUS) {
      context.attribute(HINT, hint);
      dataDir.ifPresent(
          folder ->
              context.header(Protocol.FOLDER_HEADER, URLEncoder.encode(folder.toString(), UTF_8)));
    }
    require(context, neededFor(context));
  }

  /** Compares with every token, so that the time does not tell which one matched. */
  private AccessRole shownBy(String authorization) {
    AccessRole shown = tokens.isEmpty() ? AccessRole.NODE : AccessRole.ANONYMOUS;
    for (AccessRole role : AccessRole.values()) {
      for (BearerToken token : tokens.getOrDefault(role, List.of())) {
        shown = token.isShownBy(authorization) ? role : shown;
      }
    }
    return shown == AccessRole.WRITE && !tokens.containsKey(AccessRole.NODE)
        ? AccessRole.NODE
        : shown;
  }

  private static AccessRole neededFor(Context context) {
    String path = context.req().getRequestURI();
    return switch (context.req().getMethod()) {
      case "GET", "HEAD" ->
          PROBES.contains(path) || ConsoleFiles.has(path) ? AccessRole.ANONYMOUS : AccessRole.READ;
      default -> POSTS_THAT_READ.contains(path) ? AccessRole.READ : AccessRole.WRITE;
    };
  }

  private static String shellWord(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String name(AccessRole role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
