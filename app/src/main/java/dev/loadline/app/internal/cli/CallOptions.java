package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.store.internal.value.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every verb that calls a node. */
final class CallOptions extends FormatOptions {

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the node, and for each answer. Default: 10m")
  Duration timeout = Duration.ofMinutes(10);

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A running node, in place of the one that the data folder names.")
  @Nullable URI url;

  @Mixin DatasetOptions dataset = new DatasetOptions();

  Connection connect(Console console) {
    return url == null
        ? new NodeFinder(dataset, timeout, console).connect()
        : RunningNode.connect(NodeClient.at(url, timeout), console);
  }

  static URI parseUrl(String text) {
    if (text.matches("https?://[^?#]+")) {
      try {
        URI url = new URI(text).parseServerAuthority();
        if (url.getHost() != null && url.getPort() <= Port.HIGHEST) {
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
