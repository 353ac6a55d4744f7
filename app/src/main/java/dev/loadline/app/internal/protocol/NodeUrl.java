package dev.loadline.app.internal.protocol;

import dev.loadline.store.internal.value.Names;
import java.net.URI;
import java.net.URISyntaxException;

/** A node's address, as users write it. */
public final class NodeUrl {

  private static final int HIGHEST_PORT = 65_535;

  private NodeUrl() {}

  public static URI parse(String text) {
    if (text.contains("@")) {
      throw new IllegalArgumentException(
          "A node's address has no user or password. Callers show a bearer token.");
    }
    if (text.matches("https?://[^?#]+")) {
      try {
        URI url = new URI(text).parseServerAuthority();
        if (url.getHost() != null && url.getPort() <= HIGHEST_PORT) {
          return url;
        }
      } catch (URISyntaxException e) {
        // The example below says more than the parser's message.
      }
    }
    throw new IllegalArgumentException(
        Names.quote(text) + " is not a node's address. Write one such as http://127.0.0.1:8470.");
  }
}
