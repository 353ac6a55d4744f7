package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code query}: a table's rows, or their number. */
final class QueryVerb implements Verb {

  @Parameters(paramLabel = "TABLE", description = "The table to read.")
  String table = "";

  @Option(
      names = "--where",
      paramLabel = "K=V",
      description = "A repeated column makes a list; 'K<V', 'K>=V' and so on make a range.")
  List<String> where = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "At most N rows. Default: all")
  @Nullable Long limit;

  @Option(names = "--count", description = "Prints only the number of rows.")
  boolean count;

  @Mixin RowOutput output = new RowOutput();

  @Mixin ReadOptions read = new ReadOptions();

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    NodeClient.Selection selection = selection();
    String accepted = output.accepted(call, console);
    try (Connection connection = call.connect(console)) {
      if (count) {
        console.out().line(String.valueOf(connection.client().count(selection)));
      } else {
        try (RowAnswer rows = connection.client().rows(selection, accepted)) {
          output.write(rows, call.format, console);
        }
      }
      console.out().flush();
    }
    return ExitStatus.DONE;
  }

  /** Finds what it can before a node has to start. */
  private NodeClient.Selection selection() {
    try {
      var unused = ScopeSyntax.parse(where);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--where: " + e.getMessage());
    }
    if (count && output.file != null) {
      throw new UsageException("--count prints a number, and --output takes rows. Leave one out.");
    }
    if (table.isEmpty()) {
      throw new UsageException("The table's name is empty.");
    }
    if (limit != null && limit < 0) {
      throw new UsageException("--limit is a number of rows, 0 or more, and not " + limit + ".");
    }
    return new NodeClient.Selection(
        table,
        where,
        limit == null ? OptionalLong.empty() : OptionalLong.of(limit),
        read.freshness());
  }
}
