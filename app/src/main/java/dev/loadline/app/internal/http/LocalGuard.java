package dev.loadline.app.internal.http;

import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Refuses requests that reach loopback but are not meant for this node: those that a web page makes
 * through the user's browser, and those of a client whose own node has left the port.
 */
final class LocalGuard implements Handler {

  /** With any port, since a tunnel changes it. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?");

  private final String nodeId;

  LocalGuard(String nodeId) {
    this.nodeId = nodeId;
  }

  @Override
  public void handle(Context context) {
    String host = Objects.requireNonNullElse(context.header("Host"), "");
    if (!LOOPBACK.matcher(host).matches()) {
      throw new Problem(
          HttpStatus.FORBIDDEN,
          "The Host " + Names.quote(host) + " is refused. Call 127.0.0.1 or localhost.");
    }
    String origin = context.header("Origin");
    if (origin != null && !origin.equalsIgnoreCase("http://" + host)) {
      throw new Problem(
          HttpStatus.FORBIDDEN,
          "The Origin " + Names.quote(origin) + " is refused. Other sites cannot call a node.");
    }
    String wanted = context.header(Protocol.NODE_HEADER);
    if (wanted != null && !wanted.equals(nodeId)) {
      throw new Problem(
          HttpStatus.MISDIRECTED_REQUEST,
          "The node has stopped, and another has its port. Nothing was done. Try again.");
    }
  }
}
