package dev.loadline.app.internal.http;

import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.util.Objects;

/**
 * Refuses requests that are not meant for this node: those that a web page makes through the user's
 * browser, and those of a client whose own node has left the port.
 */
final class LocalGuard implements Handler {

  private final String nodeId;
  private final HttpSettings settings;

  LocalGuard(String nodeId, HttpSettings settings) {
    this.nodeId = nodeId;
    this.settings = settings;
  }

  @Override
  public void handle(Context context) {
    String host = Objects.requireNonNullElse(context.header("Host"), "");
    if (!isOwn(host)) {
      throw new Problem(
          HttpStatus.FORBIDDEN,
          "The Host " + Names.quote(host) + " is refused. Call 127.0.0.1 or localhost.");
    }
    String origin = context.header("Origin");
    if (origin != null
        && !origin.replaceFirst("(?i)^https?://", "//").equalsIgnoreCase("//" + host)) {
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

  /**
   * Any port will do, since a tunnel changes it. Beyond loopback so will any name, since tokens
   * guard the node there, or its owner has opened it to all.
   */
  private boolean isOwn(String host) {
    String name = host.replaceFirst(":[0-9]+$", "");
    return !HttpSettings.isLoopback(settings.host())
        || HttpSettings.isLoopback(name)
        || settings.advertisedUrl().filter(url -> name.equalsIgnoreCase(url.getHost())).isPresent();
  }
}
