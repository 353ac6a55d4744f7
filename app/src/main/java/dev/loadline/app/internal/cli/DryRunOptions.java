package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.Reply;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine.Option;

/** Trying a command, and seeing the rows that it would change. */
final class DryRunOptions {
  private static final long MOST_ROWS_FOR_PEOPLE = 100;

  @Option(names = "--dry-run", description = "Reports what would change, and commits nothing.")
  boolean dryRun;

  @Option(
      names = "--show-diff",
      description = "With --dry-run: prints the rows too, old beside new.")
  boolean showDiff;

  void addTo(Command.Builder command) {
    command.dryRun(dryRun).showDiff(showDiff);
  }

  /** Prints the rows of each table that the command would have changed, if they were asked for. */
  void show(Reply reply, NodeClient node, Format format, Console console) {
    if (showDiff && reply instanceof Reply.Answered(Outcome outcome) && outcome.diff() != null) {
      outcome
          .diff()
          .forEach(
              (table, counts) -> {
                long rows = counts.inserted() + counts.updated() + counts.removed();
                if (rows > 0 && !console.out().readerLeft()) {
                  print(outcome, table, rows, new QueryCalls(node), format, console);
                }
              });
    }
  }

  private static void print(
      Outcome outcome, String table, long rows, QueryCalls node, Format format, Console console) {
    long shown = format == Format.TABLE ? Math.min(rows, MOST_ROWS_FOR_PEOPLE) : rows;
    var selection =
        new QueryCalls.Selection(table, List.of(), OptionalLong.of(shown), new Freshness.Current());
    try (RowAnswer answer = node.dryRun(selection, outcome.position(), RowAnswer.JSON)) {
      if (format == Format.JSON) {
        RowWriter heading = format.rows(List.of("table", "rows"), console.out());
        heading.write(List.of(table, rows));
        heading.finish();
      } else {
        console.out().line("");
        format.rows(List.of(table), console.out()).finish();
      }
      new RowOutput()
          .write(
              answer, columns -> DiffVerb.writer(columns, table, node, format, console), console);
    }
    if (shown < rows) {
      console.say(
          Names.printable(
              "These are the first %s of %s rows. For all: %s diff %s --of-dry-run %s"
                  .formatted(shown, rows, console.program(), table, outcome.position())));
    }
  }
}
