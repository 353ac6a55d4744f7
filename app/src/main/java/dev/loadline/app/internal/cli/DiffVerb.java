package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.output.DiffRows;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.RowWriter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code diff}: the rows that differ between two points, or that a dry run would have changed. */
final class DiffVerb implements Verb {
  @Parameters(paramLabel = "TABLE", description = "The table to compare.")
  String table = "";

  @Option(
      names = "--from",
      paramLabel = "T",
      description = "The old rows are those " + ReadOptions.POINT)
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "T",
      description = "The same for the new rows. Default: the present")
  @Nullable String to;

  @Option(
      names = "--of-dry-run",
      paramLabel = "ID",
      description = "In place of points: what this dry run with --show-diff would have changed.")
  @Nullable String dryRun;

  @Option(names = "--limit", paramLabel = "N", description = "At most N rows. Default: all")
  @Nullable Long limit;

  @Mixin WhereOption where = new WhereOption();
  @Mixin RowOutput output = new RowOutput();
  @Mixin ReadOptions read = new ReadOptions();
  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    if ((from == null) == (dryRun == null) || (dryRun != null && to != null)) {
      throw new UsageException("Give --from, and perhaps --to; or else --of-dry-run.");
    }
    QueryCalls.Selection selection = where.selection(table, limit, read);
    String accepted = output.accepted(call, console);
    try (Connection connection = call.connect(console)) {
      QueryCalls node = new QueryCalls(connection.client());
      try (RowAnswer rows =
          from != null
              ? node.diff(selection, from, to, accepted)
              : node.dryRun(selection, Objects.requireNonNull(dryRun), accepted)) {
        output.write(rows, columns -> writer(columns, table, node, call.format, console), console);
      }
    }
    return ExitStatus.DONE;
  }

  static RowWriter writer(
      List<String> columns, String table, QueryCalls node, Format format, Console console) {
    return format == Format.TABLE
        ? new DiffRows(columns, node.columnsOf(table), console.out())
        : format.rows(columns, console.out());
  }
}
