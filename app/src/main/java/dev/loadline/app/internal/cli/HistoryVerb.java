package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.HistoryRows;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.processor.internal.history.HistoryPage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code history}: past outcomes, newest first. */
final class HistoryVerb implements Verb {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "At most this many; 0 for all. Default: 50")
  long limit = 50;

  @Option(names = "--status", paramLabel = "STATUS", description = "OK, OK_WITH_REJECTS or FAILED.")
  List<String> statuses = new ArrayList<>();

  @Option(
      names = "--operation",
      paramLabel = "OPERATION",
      description = "Such as REPLACE or RESTORE.")
  List<String> operations = new ArrayList<>();

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "Commands for this topic or alias.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Operations that touched this table.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--scope",
      paramLabel = "K=V",
      description = "Commands whose scope names this value.")
  List<String> scope = new ArrayList<>();

  @Option(names = "--actor", paramLabel = "NAME", description = "Commands with this actor.")
  List<String> actors = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this time on: 2026-01-05T18:00:00Z.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Before this time.")
  @Nullable String until;

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    if (limit < 0) {
      throw new UsageException("--limit must be 0, for all, or more.");
    }
    try (Connection connection = call.connect(console)) {
      long left = limit == 0 ? Long.MAX_VALUE : limit;
      List<String> trimmed = new ArrayList<>();
      HistoryPage page = connection.client().history(parameters(left, null), trimmed::add);
      HistoryRows rows = new HistoryRows(call.format, console.out());
      while (true) {
        page.outcomes().forEach(rows::write);
        left -= page.outcomes().size();
        if (page.next() == null || left == 0 || console.out().readerLeft()) {
          break;
        }
        page = connection.client().history(parameters(left, page.next()), trimmed::add);
      }
      rows.finish();
      console.out().flush();
      trimmed.forEach(
          time ->
              console.say(
                  "The past has been trimmed. Before %s, only operations whose rows may still be there are listed."
                      .formatted(time)));
      if (page.next() != null && left == 0) {
        console.say("These are the newest %s. For all, add --limit 0.".formatted(limit));
      }
      return ExitStatus.DONE;
    }
  }

  private Map<String, List<String>> parameters(long wanted, @Nullable String cursor) {
    return Map.of(
        "limit", List.of(Long.toString(Math.min(wanted, Protocol.MOST_OUTCOMES_A_PAGE))),
        "cursor", Stream.ofNullable(cursor).toList(),
        "since", Stream.ofNullable(since).toList(),
        "until", Stream.ofNullable(until).toList(),
        "status", statuses,
        "operation", operations,
        "topic", topics,
        "table", tables,
        "scope", scope,
        "actor", actors);
  }
}
