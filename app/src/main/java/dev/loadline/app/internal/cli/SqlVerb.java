package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RefusedException;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.output.Text;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.QueryLimits;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sql}: an ad-hoc query, which the node checks and runs. */
final class SqlVerb implements Verb {

  @Parameters(paramLabel = "SQL", description = "One query, in quotes; - reads standard input.")
  String statement = "";

  @Option(
      names = "--param",
      paramLabel = "VALUE",
      description = "The value of the next ?, or of $1, then $2 and so on. A list is {a,b}.")
  List<String> parameters = new ArrayList<>();

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "A query that takes longer fails. Default: 1m; at most 1h")
  Duration timeLimit = QueryLimits.DEFAULT.time();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "A query with more rows fails. Default: 1000000")
  long maxRows = QueryLimits.DEFAULT.rows();

  @Option(names = "--as-of", paramLabel = "T", description = "Reads the rows " + ReadOptions.POINT)
  @Nullable String asOf;

  @Mixin RowOutput output = new RowOutput();

  @Mixin ReadOptions read = new ReadOptions();

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    QueryLimits limits = limits();
    Freshness freshness = read.freshness();
    String accepted = output.accepted(call, console);
    String sql = statement.equals("-") ? read(console) : statement;
    try (Connection connection = call.connect(console);
        RowAnswer rows =
            new QueryCalls(connection.client(), asOf)
                .sql(sql, parameters, limits, freshness, accepted)) {
      output.write(rows, call.format, console);
      return ExitStatus.DONE;
    } catch (RefusedException wrong) {
      String place =
          wrong.position().map(at -> "\n" + Text.pointAt(sql, at.line(), at.column())).orElse("");
      throw new UsageException(wrong.getMessage() + place);
    }
  }

  private QueryLimits limits() {
    try {
      return new QueryLimits(timeLimit, maxRows);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static String read(Console console) {
    try {
      return new String(console.in().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UsageException("Standard input cannot be read: " + e.getMessage());
    }
  }
}
