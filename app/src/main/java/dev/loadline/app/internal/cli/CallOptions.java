package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.config.ConfigException;
import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.Tls;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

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

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  Connection connect(Console console) {
    return url == null
        ? new NodeFinder(dataset, credentials(console), timeout, console).connect()
        : RunningNode.connect(NodeClient.at(url, credentials(console), timeout), console);
  }

  Credentials credentials(Console console) {
    try {
      Credentials credentials = stated(console).overriddenBy(console.environment());
      var unused = credentials.trust().map(Tls::trusting);
      return credentials;
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /**
   * A file that merely lies in the current folder lends its token to no address. A fault of the
   * file is left for the call that needs more of it.
   */
  private Credentials stated(Console console) {
    if (url != null && command.findOption("--config").originalStringValues().isEmpty()) {
      return Credentials.NONE;
    }
    try {
      return Files.exists(dataset.file)
          ? DatasetFile.credentials(dataset.file, console.environment())
          : Credentials.NONE;
    } catch (ConfigException unreadable) {
      return Credentials.NONE;
    }
  }
}
