package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RowAnswer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code trace}: each version of a row, and where it came from. */
final class TraceVerb implements Verb {
  @Parameters(
      paramLabel = "TABLE",
      description = "The row's table. --where takes columns of its key.")
  String table = "";

  @Mixin WhereOption where = new WhereOption();
  @Mixin RowOutput output = new RowOutput();
  @Mixin ReadOptions read = new ReadOptions();
  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    QueryCalls.Selection selection = where.selection(table, null, read);
    String accepted = output.accepted(call, console);
    try (Connection connection = call.connect(console);
        RowAnswer rows =
            new QueryCalls(connection.client())
                .trace(
                    selection,
                    accepted,
                    time ->
                        console.say(
                            "The journal has been trimmed, so versions before %s are missing. One that was there by then is listed as kept."
                                .formatted(time)))) {
      output.write(rows, call.format, console);
    }
    return ExitStatus.DONE;
  }
}
