package dev.loadline.app.internal.output;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Outcome.SourceCounts;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An outcome for people: a headline, a line for each source and table, and then the errors. */
public final class OutcomeReport {

  private static final int MOST_LISTED = 20;
  private static final String INDENT = "  ";

  private final Outcome outcome;
  private final List<String> lines = new ArrayList<>();

  private OutcomeReport(Outcome outcome) {
    this.outcome = outcome;
  }

  static List<String> lines(Outcome outcome) {
    OutcomeReport report = new OutcomeReport(outcome);
    report.addHeadline();
    report.addSeals();
    report.addCounts();
    remarks(outcome.sources()).forEach(remark -> report.lines.add(INDENT + remark));
    report.addErrors();
    return report.lines.stream().map(Names::printable).toList();
  }

  /** The sources' extra columns, and their notes. */
  public static List<String> remarks(List<SourceCounts> sources) {
    List<String> remarks = new ArrayList<>();
    List<String> extraColumns =
        sources.stream().flatMap(s -> s.extraColumns().stream()).distinct().toList();
    if (!extraColumns.isEmpty()) {
      remarks.add("Extra columns, ignored: " + Names.list(extraColumns));
    }
    sources.stream()
        .flatMap(source -> source.notes().stream().map(note -> name(source) + ": " + note))
        .limit(MOST_LISTED)
        .forEach(note -> remarks.add("Note on " + note));
    return remarks;
  }

  /** The status and what was asked, on one line. */
  public static String headline(Outcome outcome) {
    return outcome.status() + "  " + describe(outcome, ", token " + outcome.token());
  }

  /** What was asked, and under which id. */
  public static String name(Outcome outcome) {
    return describe(outcome, "");
  }

  private static String describe(Outcome outcome, String afterId) {
    List<String> parts = new ArrayList<>();
    Outcome.Request command = outcome.command();
    if (command != null) {
      parts.add((command.operation() + " " + subject(command)).strip());
      if (!command.scope().keys().isEmpty()) {
        parts.add(command.scope().toString());
      }
    }
    parts.add("(id " + outcome.id() + afterId + ")");
    return String.join("  ", parts);
  }

  /** What the command names: its topics, its point or its watch. */
  static String subject(Outcome.Request command) {
    if (command.point() != null) {
      return (command.operation() == OperationType.REPLAY ? "from " : "to ") + command.point();
    }
    return command.topics().isEmpty()
        ? Objects.requireNonNullElse(command.watch(), "")
        : Names.list(command.topics());
  }

  private void addHeadline() {
    Outcome.Request command = outcome.command();
    lines.add(headline(outcome));
    if (outcome.duplicate()) {
      lines.add(INDENT + "A duplicate: it did not run again, and this is its first outcome.");
      if (outcome.sources().stream().anyMatch(source -> source.file() != null)) {
        lines.add(INDENT + "To read the source again, give the command another id.");
      }
    } else if (command != null && command.dryRun()) {
      lines.add(INDENT + "A dry run: nothing was committed.");
    }
  }

  private void addSeals() {
    Outcome.Request command = outcome.command();
    OperationType operation = command == null || outcome.failed() ? null : command.operation();
    String kind = operation == OperationType.UNSEAL ? "unseal" : "seal";
    List<String> names =
        outcome.steps().stream()
            .filter(step -> step.kind().equals(kind))
            .map(Outcome.Step::name)
            .sorted()
            .toList();
    if (!names.isEmpty()) {
      lines.add(
          INDENT
              + (operation == OperationType.UNSEAL ? "Unsealed " : "Sealed ")
              + (names.size() > 3
                  ? "%s values, from %s to %s"
                      .formatted(names.size(), names.getFirst(), names.getLast())
                  : String.join(", ", names)));
    } else if (operation == OperationType.SEAL) {
      lines.add(INDENT + "No new seal: the scope is sealed already, or is a range without rows.");
    } else if (operation == OperationType.UNSEAL) {
      lines.add(INDENT + "Nothing in the scope was sealed.");
    }
  }

  private void addCounts() {
    List<Map.Entry<String, String>> counts = new ArrayList<>();
    outcome.sources().stream()
        .limit(MOST_LISTED)
        .forEach(source -> counts.add(Map.entry(name(source), counts(source))));
    int unlisted = unlisted(outcome.sources(), omitted().sources());
    if (unlisted > 0) {
      counts.add(Map.entry("...", "and " + Text.count(unlisted, "more source")));
    }
    Map<String, Outcome.TableDiff> diff = outcome.diff();
    if (diff != null) {
      diff.forEach(
          (table, rows) ->
              counts.add(Map.entry(table, counts(rows) + notFound(outcome.tables().get(table)))));
    } else {
      outcome.tables().forEach((table, rows) -> counts.add(Map.entry(table, counts(rows))));
    }
    int width = counts.stream().mapToInt(entry -> Text.width(entry.getKey())).max().orElse(0);
    for (Map.Entry<String, String> entry : counts) {
      String padding = " ".repeat(width - Text.width(entry.getKey()) + 2);
      lines.add(INDENT + entry.getKey() + padding + entry.getValue());
    }
  }

  private void addErrors() {
    for (LoadError error : outcome.errors().stream().limit(MOST_LISTED).toList()) {
      String lead = INDENT + error.code() + "  ";
      for (String line : error.message().lines().toList()) {
        lines.add(lead + line);
        lead = " ".repeat(lead.length());
      }
    }
    int unlisted = unlisted(outcome.errors(), omitted().errors());
    if (unlisted > 0) {
      lines.add(INDENT + "... and " + Text.count(unlisted, "more error") + whereTheRestIs());
    }
  }

  private String whereTheRestIs() {
    return outcome.errors().stream().allMatch(error -> error.line() != null)
        ? "; see: loadline rejects " + Text.shellWord(outcome.id())
        : "; see --format json";
  }

  private Outcome.Omitted omitted() {
    return Objects.requireNonNullElse(outcome.omitted(), new Outcome.Omitted(0, 0));
  }

  private static int unlisted(List<?> present, int omitted) {
    return Math.max(0, present.size() - MOST_LISTED) + omitted;
  }

  private static String name(SourceCounts source) {
    return Names.printable(Objects.requireNonNullElse(source.file(), source.topic()));
  }

  private static String counts(SourceCounts source) {
    return "%s read, %s loaded".formatted(source.read(), source.loaded())
        + ifAny(source.rejected(), "rejected")
        + ifAny(source.filtered(), "filtered")
        + ifAny(source.superseded(), "superseded");
  }

  private static String counts(Outcome.TableCounts rows) {
    return "%s written, %s deleted".formatted(rows.written(), rows.deleted()) + notFound(rows);
  }

  private static String notFound(Outcome.@Nullable TableCounts rows) {
    return rows == null ? "" : ifAny(rows.notFound(), "to delete but not found");
  }

  private static String counts(Outcome.TableDiff rows) {
    return "%s inserted, %s updated, %s removed, %s unchanged"
        .formatted(rows.inserted(), rows.updated(), rows.removed(), rows.unchanged());
  }

  private static String ifAny(long rows, String fate) {
    return rows == 0 ? "" : ", " + rows + " " + fate;
  }
}
