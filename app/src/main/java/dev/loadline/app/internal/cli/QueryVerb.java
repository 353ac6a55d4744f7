package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RowAnswer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code query}: a table's rows, or their number. */
final class QueryVerb implements Verb {

  @Parameters(paramLabel = "TABLE", description = "The table to read.")
  String table = "";

  @Option(names = "--as-of", paramLabel = "T", description = "Reads the rows " + ReadOptions.POINT)
  @Nullable String asOf;

  @Option(names = "--limit", paramLabel = "N", description = "At most N rows. Default: all")
  @Nullable Long limit;

  @Option(names = "--count", description = "Prints only the number of rows.")
  boolean count;

  @Mixin WhereOption where = new WhereOption();
  @Mixin RowOutput output = new RowOutput();

  @Mixin ReadOptions read = new ReadOptions();

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    QueryCalls.Selection selection = where.selection(table, limit, read);
    if (count && output.file != null) {
      throw new UsageException("--count prints a number, and --output takes rows. Leave one out.");
    }
    String accepted = output.accepted(call, console);
    try (Connection connection = call.connect(console)) {
      QueryCalls node = new QueryCalls(connection.client(), asOf);
      if (count) {
        console.out().line(String.valueOf(node.count(selection)));
      } else {
        try (RowAnswer rows = node.rows(selection, accepted)) {
          output.write(rows, call.format, console);
        }
      }
      console.out().flush();
    }
    return ExitStatus.DONE;
  }
}
