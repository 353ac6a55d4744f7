package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.CsvStream;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.client.RowStream;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.RowWriter;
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

  @Mixin ReadOptions read = new ReadOptions();

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    NodeClient.Selection selection = selection();
    try (Connection connection = call.connect(console)) {
      if (count) {
        console.out().line(String.valueOf(connection.client().count(selection)));
      } else {
        try (RowAnswer rows = connection.client().rows(selection, accepted(call.format, console))) {
          print(rows, call.format, console.out());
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

  static String accepted(Format format, Console console) {
    return format.readyMade(console.out()).orElse(RowAnswer.JSON);
  }

  static void print(RowAnswer answer, Format format, Output output) {
    switch (answer) {
      case RowStream rows -> printRows(rows, format, output);
      case CsvStream csv -> {
        for (boolean more = true; more && !output.readerLeft(); ) {
          more = csv.next(output::bytes);
        }
      }
    }
  }

  private static void printRows(RowStream rows, Format format, Output output) {
    RowWriter writer = format.rows(rows.columns(), output);
    for (var row = rows.next(); row.isPresent() && !output.readerLeft(); row = rows.next()) {
      writer.write(row.get());
    }
    writer.finish();
  }
}
