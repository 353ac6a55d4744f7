package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeStatus;
import dev.loadline.app.internal.client.WatchCalls;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.WatchReport;
import dev.loadline.connectors.internal.watch.WatchStatus;
import java.util.List;
import picocli.CommandLine.Mixin;

/** {@code watches}: what is pending, what it waits for, and when it fires. */
final class WatchesVerb implements Verb {
  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    try (Connection connection = call.connect(console)) {
      List<WatchStatus> statuses = new WatchCalls(connection.client()).list();
      if (statuses.isEmpty()) {
        console.say("The dataset has no watch.");
      }
      WatchReport.print(statuses, call.format, console.out());
      console.out().flush();
      return ExitStatus.DONE;
    }
  }

  /** The part of {@code status} that is about watches, which only running segments can tell. */
  static void addToStatus(Connection connection, NodeStatus node, Format format, Output output) {
    if (format == Format.TABLE
        && node.segments().stream().allMatch(segment -> segment.state().equals("RUNNING"))) {
      List<WatchStatus> statuses = new WatchCalls(connection.statusClient()).list();
      if (!statuses.isEmpty()) {
        output.line("");
        WatchReport.print(statuses, format, output);
      }
    }
  }
}
