package dev.loadline.processor.internal.command.json;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an outcome down until it fits. First go the sources and errors past a hundred. Then long
 * texts are cut short, and an outsized command is dropped whole, since a part of a scope would
 * mislead. Then go more sources and errors, down to the first of each, and last steps and tables.
 */
final class OutcomeCap {

  private static final int MOST_BYTES = 256 * 1024 - 1;
  private static final int MOST_COMMAND_BYTES = 64 * 1024;
  private static final int MOST_LISTED = 100;
  private static final int MOST_REMARKS = 20;
  private static final int LONGEST_TEXT = 2000;

  private final Outcome whole;
  private Outcome.@Nullable Request command;
  private List<Outcome.SourceCounts> sources;
  private List<LoadError> errors;
  private int mostStepsAndTables = Integer.MAX_VALUE;

  private OutcomeCap(Outcome whole) {
    this.whole = whole;
    command = whole.command();
    sources = whole.sources();
    errors = whole.errors();
  }

  static Outcome apply(Outcome outcome) {
    return leavesAlone(outcome, OutcomeJson.write(outcome))
        ? outcome
        : new OutcomeCap(outcome).cut();
  }

  static boolean leavesAlone(Outcome outcome, byte[] json) {
    return Math.max(outcome.sources().size(), outcome.errors().size()) <= MOST_LISTED
        && json.length <= MOST_BYTES;
  }

  private Outcome cut() {
    keepFirst(MOST_LISTED);
    if (!fits(outcome())) {
      shortenTexts();
    }
    for (int most = MOST_LISTED / 2; most > 0 && !fits(outcome()); most /= 2) {
      keepFirst(most);
    }
    while (mostStepsAndTables > 0 && !fits(outcome())) {
      mostStepsAndTables = Math.min(mostStepsAndTables / 2, 1024);
    }
    return outcome();
  }

  private void keepFirst(int most) {
    sources = first(sources, most);
    errors = first(errors, most);
  }

  private void shortenTexts() {
    sources = sources.stream().map(OutcomeCap::shortened).toList();
    errors = errors.stream().map(OutcomeCap::shortened).toList();
    Outcome.Request asked = command;
    if (asked != null
        && JsonText.object(json -> OutcomeJson.request(json, asked)).length > MOST_COMMAND_BYTES) {
      command = null;
    }
  }

  private Outcome outcome() {
    Outcome.Omitted before = Objects.requireNonNullElse(whole.omitted(), new Outcome.Omitted(0, 0));
    return new Outcome(
        whole.id(),
        whole.status(),
        whole.duplicate(),
        whole.segment(),
        whole.parts(),
        whole.token(),
        whole.position(),
        whole.time(),
        command,
        first(whole.tables(), mostStepsAndTables),
        whole.diff() == null ? null : first(whole.diff(), mostStepsAndTables),
        sources,
        first(whole.steps(), mostStepsAndTables),
        errors,
        new Outcome.Omitted(
            before.sources() + whole.sources().size() - sources.size(),
            before.errors() + whole.errors().size() - errors.size()));
  }

  private static boolean fits(Outcome outcome) {
    return OutcomeJson.write(outcome).length <= MOST_BYTES;
  }

  private static Outcome.SourceCounts shortened(Outcome.SourceCounts source) {
    return new Outcome.SourceCounts(
        Names.shortened(source.topic()),
        ifAny(source.file(), OutcomeCap::start),
        ifAny(source.checksum(), Names::shortened),
        source.read(),
        source.loaded(),
        source.rejected(),
        source.filtered(),
        source.superseded(),
        shortened(source.extraColumns()),
        shortened(source.notes()));
  }

  private static LoadError shortened(LoadError error) {
    return new LoadError(
        error.code(),
        start(error.message()),
        ifAny(error.file(), OutcomeCap::start),
        error.line(),
        ifAny(error.column(), Names::shortened),
        ifAny(error.value(), Names::shortened),
        ifAny(error.row(), OutcomeCap::start));
  }

  private static List<String> shortened(List<String> remarks) {
    List<String> kept = new ArrayList<>(first(remarks, MOST_REMARKS));
    kept.replaceAll(Names::shortened);
    if (kept.size() < remarks.size()) {
      kept.add("...");
    }
    return kept;
  }

  private static String start(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_TEXT
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
  }

  private static @Nullable String ifAny(@Nullable String text, UnaryOperator<String> cut) {
    return text == null ? null : cut.apply(text);
  }

  private static <T> List<T> first(List<T> all, int most) {
    return all.stream().limit(most).toList();
  }

  private static <T> Map<String, T> first(Map<String, T> all, int most) {
    Map<String, T> kept = new LinkedHashMap<>();
    all.entrySet().stream().limit(most).forEachOrdered(e -> kept.put(e.getKey(), e.getValue()));
    return kept;
  }
}
