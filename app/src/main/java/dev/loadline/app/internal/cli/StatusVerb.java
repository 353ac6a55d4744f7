package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.CommandReport;
import dev.loadline.app.internal.client.DiskReport;
import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.NodeStatus;
import dev.loadline.app.internal.client.Reply;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.ProgressLine;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.app.internal.output.Text;
import dev.loadline.app.internal.protocol.CommandState;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.operation.SegmentActivity.Progress;
import dev.loadline.processor.internal.operation.SegmentActivity.Start;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code status}: the segments, or one command. A fault or a failure is status 1. */
final class StatusVerb implements Verb {

  private static final List<String> COLUMNS =
      List.of(
          "segment",
          "state",
          "token",
          "lag",
          "fault",
          "bootstrapServers",
          "running",
          "owner",
          "standbys");

  /** People get the other columns as sentences. */
  private static final List<String> COLUMNS_ALONE = COLUMNS.subList(0, 4);

  private static final List<String> COLUMNS_SHARED =
      List.of("segment", "state", "token", "lag", "owner", "standbys");

  @Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description =
          "Shows the outcome of the command with this id or position, or whether it waits or runs.")
  @Nullable String id;

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    try (Connection connection = call.connect(console)) {
      if (id == null) {
        return printSegments(connection, console);
      }
      return print(connection.client().report(id), call.format, console);
    }
  }

  /** A command that has failed or is sure to is status 1, and any other without an outcome 3. */
  static ExitStatus print(CommandReport report, Format format, Console console) {
    return switch (report) {
      case CommandReport.Ended(Outcome outcome) -> {
        Replies replies = new Replies(format, console);
        replies.accept(new Reply.Answered(outcome));
        yield replies.finish();
      }
      case CommandReport.Open(String id, CommandState state, String position, String detail) -> {
        RowWriter rows = format.rows(List.of("id", "state", "position"), console.out());
        rows.write(Arrays.<@Nullable Object>asList(id, state.name(), position));
        rows.finish();
        console.out().flush();
        console.say(detail);
        yield state == CommandState.CANCELLED ? ExitStatus.FAILED : ExitStatus.NO_ANSWER;
      }
    };
  }

  private ExitStatus printSegments(Connection connection, Console console) {
    Output output = console.out();
    NodeStatus node = connection.statusClient().status();
    List<String> faults = node.faults();
    if (call.format == Format.TABLE) {
      Text.lines(heading(node, connection)).forEach(output::line);
      printRows(node, node.isShared() ? COLUMNS_SHARED : COLUMNS_ALONE, output);
      if (node.isShared()) {
        node.nodes().forEach(peer -> output.line(describe(peer)));
      }
      node.segments()
          .forEach(segment -> running(segment).ifPresent(work -> output.line("Running " + work)));
      faults.forEach(fault -> Text.lines(fault).forEach(output::line));
      node.datasetFaults().forEach(fault -> Text.lines(fault).forEach(output::line));
      if (node.segments().stream().allMatch(segment -> segment.state().equals("RUNNING"))) {
        printDisk(node, connection, output);
      }
    } else {
      printRows(node, COLUMNS, output);
      node.datasetFaults().forEach(console::say);
    }
    WatchesVerb.addToStatus(connection, node, call.format, output);
    boolean projectionsAreWell = ProjectionsVerb.addToStatus(connection, node, call.format, output);
    output.flush();
    return faults.isEmpty() && node.datasetFaults().isEmpty() && projectionsAreWell
        ? ExitStatus.DONE
        : ExitStatus.FAILED;
  }

  private static void printDisk(NodeStatus node, Connection connection, Output output) {
    DiskReport disk;
    try {
      disk = DiskReport.of(connection.statusClient());
    } catch (NoAnswerException e) {
      Text.lines("Disk: unknown. " + e.getMessage()).forEach(output::line);
      return;
    }
    output.line(
        "Disk: stores %s%s, journal %s, commands %s, snapshots %s"
            .formatted(
                size(disk.stores()),
                node.isShared() ? " on node " + Names.printable(node.node()) : "",
                size(disk.journal()),
                size(disk.commands()),
                size(disk.snapshots())));
    output.line(
        disk.earliestPoint() == null
            ? "Undo is out of reach, since a segment has no snapshot. See: loadline snapshot --list"
            : "Undo reaches back to: " + disk.earliestPoint());
  }

  private static String size(@Nullable Long bytes) {
    return bytes == null ? "unknown" : Text.size(bytes);
  }

  private static Optional<String> running(NodeStatus.Segment segment) {
    Start start = segment.start();
    String place =
        start == null ? "" : "  (at %s, since %s)".formatted(start.position(), start.time());
    return Optional.ofNullable(segment.running()).map(running -> describe(running) + place);
  }

  private static String describe(Progress running) {
    return Names.printable(running.id()) + ": " + ProgressLine.of(running, Integer.MAX_VALUE);
  }

  private static String describe(NodeStatus.Peer node) {
    return Names.printable(
        "Node " + node.name() + (node.url() == null ? ": no HTTP" : ": HTTP at " + node.url()));
  }

  private static String heading(NodeStatus node, Connection connection) {
    if (connection instanceof RunningNode running) {
      return "Dataset %s: HTTP at %s, Kafka at %s%s"
          .formatted(
              node.dataset(),
              running.client().url(),
              node.bootstrapServers(),
              node.embeddedBroker() ? " (embedded broker)" : "");
    }
    return "Dataset %s: no node is running. This call started one, with its Kafka at %s."
        .formatted(node.dataset(), node.bootstrapServers());
  }

  private void printRows(NodeStatus node, List<String> columns, Output output) {
    RowWriter rows = call.format.rows(columns, output);
    for (NodeStatus.Segment segment : node.segments()) {
      List<String> standbys = segment.standbys().stream().map(NodeStatus.Peer::name).toList();
      List<@Nullable Object> row =
          Arrays.<@Nullable Object>asList(
              segment.segment(),
              segment.state(),
              segment.token(),
              segment.lag() == null && call.format == Format.TABLE ? "unknown" : segment.lag(),
              segment.fault(),
              node.bootstrapServers(),
              running(segment).orElse(null),
              segment.owner() == null ? null : segment.owner().name(),
              standbys.isEmpty() ? null : String.join(" ", standbys));
      rows.write(columns.stream().map(COLUMNS::indexOf).<@Nullable Object>map(row::get).toList());
    }
    rows.finish();
  }
}
