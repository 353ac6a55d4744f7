package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.http.ServedNode;
import dev.loadline.app.internal.logging.Logs;
import dev.loadline.app.internal.node.FolderInUseException;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.output.Text;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code run}: the lasting node. */
final class RunVerb implements Verb {

  private static final Duration FOLDER_LIMIT = Duration.ofMinutes(10);

  @Option(
      names = "--broker-port",
      paramLabel = "N",
      description = "The embedded broker's port. Default: the file's, its last, or a free one")
  @Nullable Port brokerPort;

  @Option(
      names = "--postgres-port",
      paramLabel = "N",
      description = "The port of PostgreSQL's protocol. Default: the file's, or none")
  @Nullable Port postgresPort;

  @Option(
      names = "--skip",
      paramLabel = "TOKEN",
      description = "Fails the command at a position such as 0:41 without running it. Repeatable.")
  List<StreamPosition> skip = new ArrayList<>();

  @Mixin NodeOptions node = new NodeOptions();

  @Mixin DatasetOptions options = new DatasetOptions();

  @Override
  public ExitStatus run(Console console) {
    Logs.showProgress();
    CompletableFuture<String> stop = StopSignal.listen(console);
    DatasetFile file = options.read(console);
    NodeSettings.Broker broker = broker(file);
    file.warnings().forEach(log()::warn);
    ServedNode served = start(file, broker, stop);
    if (served != null) {
      serve(served, stop, console);
    }
    log().info("Stopped.");
    return ExitStatus.DONE;
  }

  private NodeSettings.Broker broker(DatasetFile file) {
    if (brokerPort == null) {
      return file.broker();
    }
    if (file.broker() instanceof NodeSettings.Embedded stated) {
      return new NodeSettings.Embedded(brokerPort.number(), stated.allowAnonymous());
    }
    throw new UsageException(
        "--broker-port is for the embedded broker, but the dataset file names an external Kafka."
            + " Leave out one of them.");
  }

  /** Waits for a temporary node to leave the data folder. Null if told to stop meanwhile. */
  private @Nullable ServedNode start(
      DatasetFile file, NodeSettings.Broker broker, CompletableFuture<String> stop) {

    NodeSettings settings =
        options.settings(file, broker, Set.copyOf(skip), Lifetime.LASTING).with(node.checked());
    log().info("Starting the dataset {} in {}.", file.dataset().name(), settings.dataDir());
    HttpSettings http =
        postgresPort == null
            ? options.http(file)
            : options.http(file).withPostgresPort(postgresPort.number());
    Deadline deadline = Deadline.after(FOLDER_LIMIT);
    for (int attempt = 1; !stop.isDone(); attempt++) {
      try {
        return ServedNode.start(settings, options.absoluteFile(), http);
      } catch (FolderInUseException e) {
        if (!e.worthWaiting() || !deadline.pause()) {
          throw e;
        }
        if (attempt == 2) {
          log().info("Waiting for another call to finish with the data folder.");
        }
      }
    }
    return null;
  }

  private void serve(ServedNode served, CompletableFuture<String> stop, Console console) {
    // Closing could take memory, or a thread, that the node no longer has.
    var unused =
        served.node().death().thenRun(() -> Runtime.getRuntime().halt(ExitStatus.NO_ANSWER.code()));
    try (served) {
      CompletableFuture.anyOf(served.node().recovered(), stop).join();
      if (!stop.isDone()) {
        served.postgresPort().ifPresent(port -> announcePsql(served, port, console));
        announce(served);
        console.showLink(served);
      }
      log().info("Stopping on {}.", stop.join());
    }
  }

  private static void announce(ServedNode served) {
    Node node = served.node();
    boolean embedded = node.settings().broker() instanceof NodeSettings.Embedded;
    log()
        .info(
            "{}: HTTP at {}, and the Kafka topic {}.commands at {}{}.",
            node.troubles().isEmpty() ? "Ready" : "Running with faults",
            served.address().url(),
            node.settings().dataset().name(),
            node.bootstrapServers(),
            embedded ? " (embedded broker)" : "");
  }

  /** It names the token's command, and never the token. */
  private void announcePsql(ServedNode served, int port, Console console) {
    URI url = served.address().url();
    log()
        .info(
            "For SQL: PGPASSWORD=$({} token{}) psql 'host={} port={} user=me dbname=loadline{}'",
            Text.shellWord(console.program()),
            options.asTyped(),
            url.getHost().replaceAll("[\\[\\]]", ""),
            port,
            url.getScheme().equals("https") ? " sslmode=require" : "");
  }

  /** Not a constant, since the first logger fixes how much is logged. */
  private static Logger log() {
    return LoggerFactory.getLogger(RunVerb.class);
  }
}
