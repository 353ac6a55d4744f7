package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.ChangeLineStream;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.output.Output;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code changes}: the change feed, up to its end or for good. */
final class ChangesVerb implements Verb {
  @Option(
      names = "--from",
      paramLabel = "T",
      description =
          "Starts just before a token, a command's id or a time. Default: all that the journal has")
  @Nullable String from;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Only this table's changes. It can be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--follow", description = "Goes on with new changes, until it is stopped.")
  boolean follow;

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    Output out = console.out();
    try (Connection connection = call.connect(console)) {
      if (follow && connection instanceof TemporaryNode) {
        throw new UsageException(
            "--follow needs a running node, or no command could run meanwhile. Start one with: loadline run");
      }
      NodeClient client = connection.client();
      try (ChangeLineStream changes = client.changes(from, tables, follow)) {
        changes
            .trimmedBefore()
            .ifPresent(
                time ->
                    console.say(
                        "The journal has been trimmed, so changes before %s are missing."
                            .formatted(time)));
        ChangePrinter printer = new ChangePrinter(call.format, () -> columns(client), out);
        try {
          for (var line = changes.next(); line.isPresent(); line = changes.next()) {
            printer.print(line.get());
            if (out.readerLeft()) {
              break;
            }
          }
        } finally {
          printer.flush();
        }
      }
    }
    return ExitStatus.DONE;
  }

  /** Those of the one table that was asked for; else none. */
  private List<String> columns(NodeClient client) {
    return tables.size() == 1 ? new QueryCalls(client).columnsOf(tables.getFirst()) : List.of();
  }
}
