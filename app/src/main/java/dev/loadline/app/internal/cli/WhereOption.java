package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which of a table's rows a verb is about. */
final class WhereOption {
  @Option(
      names = "--where",
      paramLabel = "K=V",
      description = "A repeated column makes a list; 'K<V', 'K>=V' and so on make a range.")
  List<String> terms = new ArrayList<>();

  /** Finds what it can before a node has to start. */
  QueryCalls.Selection selection(String table, @Nullable Long limit, ReadOptions read) {
    try {
      var unused = ScopeSyntax.parse(terms);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--where: " + e.getMessage());
    }
    if (table.isEmpty()) {
      throw new UsageException("The table's name is empty.");
    }
    if (limit != null && limit < 0) {
      throw new UsageException("--limit is a number of rows, 0 or more, and not " + limit + ".");
    }
    return new QueryCalls.Selection(
        table,
        terms,
        limit == null ? OptionalLong.empty() : OptionalLong.of(limit),
        read.freshness());
  }
}
