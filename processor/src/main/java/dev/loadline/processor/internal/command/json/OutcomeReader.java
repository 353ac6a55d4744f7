package dev.loadline.processor.internal.command.json;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the fields that {@link OutcomeJson} writes, and passes over any others. */
final class OutcomeReader {

  private OutcomeReader() {}

  static Outcome outcome(JsonObject json) {
    String status = json.text("status");
    return new Outcome(
        json.text("id"),
        named(Outcome.Status.values(), status)
            .orElseThrow(() -> json.wrong("status", "OK, OK_WITH_REJECTS or FAILED", status)),
        json.flag("duplicate"),
        json.smallCount("segment"),
        json.smallCount("parts"),
        json.text("token"),
        json.text("position"),
        time(json),
        json.has("command") ? request(json.object("command")) : null,
        byTable(json.object("tables"), OutcomeReader::counts),
        json.has("diff") ? byTable(json.object("diff"), OutcomeReader::diff) : null,
        json.objects("sources").stream().map(OutcomeReader::source).toList(),
        json.objects("steps").stream().map(OutcomeReader::step).toList(),
        json.objects("errors").stream().map(OutcomeReader::error).toList(),
        json.has("omitted") ? omitted(json.object("omitted")) : null);
  }

  private static Instant time(JsonObject json) {
    try {
      return Instant.parse(json.text("time"));
    } catch (DateTimeException e) {
      throw json.wrong("time", "an ISO 8601 instant", json.text("time"));
    }
  }

  private static Outcome.@Nullable Request request(JsonObject json) {
    return named(OperationType.values(), json.text("operation"))
        .map(
            operation ->
                new Outcome.Request(
                    operation,
                    List.copyOf(json.texts("topics")),
                    ScopeJson.read(json),
                    json.flag("dryRun"),
                    json.textOrNull("actor"),
                    json.textOrNull("reason"),
                    json.textOrNull(CommandJson.pointField(operation)),
                    json.textOrNull("watch")))
        .orElse(null);
  }

  private static Outcome.TableCounts counts(JsonObject json) {
    return new Outcome.TableCounts(
        json.whole("written"),
        json.whole("deleted"),
        json.has("notFound") ? json.whole("notFound") : 0);
  }

  private static Outcome.TableDiff diff(JsonObject json) {
    return new Outcome.TableDiff(
        json.whole("inserted"),
        json.whole("updated"),
        json.whole("removed"),
        json.whole("unchanged"));
  }

  private static Outcome.SourceCounts source(JsonObject json) {
    return new Outcome.SourceCounts(
        json.text("topic"),
        json.textOrNull("file"),
        json.textOrNull("checksum"),
        json.whole("read"),
        json.whole("loaded"),
        json.whole("rejected"),
        json.whole("filtered"),
        json.whole("superseded"),
        textsIfAny(json, "extraColumns"),
        textsIfAny(json, "notes"));
  }

  private static Outcome.Step step(JsonObject json) {
    return new Outcome.Step(json.text("kind"), json.text("name"), json.whole("millis"));
  }

  private static LoadError error(JsonObject json) {
    return new LoadError(
        named(ErrorCode.values(), json.text("code")).orElse(ErrorCode.OTHER),
        json.text("message"),
        json.textOrNull("file"),
        json.has("line") ? json.whole("line") : null,
        json.textOrNull("column"),
        json.textOrNull("value"),
        json.textOrNull("row"));
  }

  private static Outcome.Omitted omitted(JsonObject json) {
    return new Outcome.Omitted(json.smallCount("sources"), json.smallCount("errors"));
  }

  private static List<String> textsIfAny(JsonObject json, String name) {
    return json.has(name) ? List.copyOf(json.texts(name)) : List.of();
  }

  private static <T> Map<String, T> byTable(JsonObject json, Function<JsonObject, T> reader) {
    Map<String, T> parts = new LinkedHashMap<>();
    json.fields().keySet().forEach(table -> parts.put(table, reader.apply(json.object(table))));
    return Collections.unmodifiableMap(parts);
  }

  private static <E extends Enum<E>> Optional<E> named(E[] constants, String name) {
    for (E constant : constants) {
      if (constant.name().equals(name)) {
        return Optional.of(constant);
      }
    }
    return Optional.empty();
  }
}
