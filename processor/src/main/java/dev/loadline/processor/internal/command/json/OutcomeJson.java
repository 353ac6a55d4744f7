package dev.loadline.processor.internal.command.json;

import static dev.loadline.processor.internal.json.JsonText.field;
import static dev.loadline.processor.internal.json.JsonText.optional;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.json.JsonText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Outcomes as they are published and stored. */
public final class OutcomeJson {

  /** Writes the fields of one part of an outcome. */
  private interface Fields<T> {
    void write(JsonGenerator json, T part) throws IOException;
  }

  private OutcomeJson() {}

  /**
   * Reads an outcome of this or a later release. Unknown fields are ignored, an unknown error code
   * becomes {@code OTHER}, and the command is null if its operation is unknown.
   *
   * @throws IllegalArgumentException if the bytes are no outcome
   */
  public static Outcome read(byte[] record) {
    try {
      JsonTree.Document document = JsonTree.read(record);
      if (document.flaw() != null) {
        throw new IllegalArgumentException(document.flaw());
      }
      return OutcomeReader.outcome(document.root());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("This is not an outcome. " + e.getMessage(), e);
    }
  }

  /** The outcome in UTF-8, on one line. */
  public static byte[] write(Outcome outcome) {
    return JsonText.object(json -> outcome(json, outcome));
  }

  private static void outcome(JsonGenerator json, Outcome outcome) throws IOException {
    json.writeStringField("id", outcome.id());
    json.writeStringField("status", outcome.status().name());
    json.writeBooleanField("duplicate", outcome.duplicate());
    json.writeNumberField("segment", outcome.segment());
    json.writeNumberField("parts", outcome.parts());
    json.writeStringField("token", outcome.token());
    byTable(json, "tables", outcome.tables(), OutcomeJson::counts);
    list(json, "sources", outcome.sources(), OutcomeJson::source);
    list(json, "steps", outcome.steps(), OutcomeJson::step);
    list(json, "errors", outcome.errors(), OutcomeJson::error);
    json.writeStringField("position", outcome.position());
    json.writeStringField("time", outcome.time().toString());
    object(json, "command", outcome.command(), OutcomeJson::request);
    if (outcome.diff() != null) {
      byTable(json, "diff", outcome.diff(), OutcomeJson::diff);
    }
    object(json, "omitted", outcome.omitted(), OutcomeJson::omitted);
  }

  private static void counts(JsonGenerator json, Outcome.TableCounts counts) throws IOException {
    json.writeNumberField("written", counts.written());
    json.writeNumberField("deleted", counts.deleted());
    if (counts.notFound() > 0) {
      json.writeNumberField("notFound", counts.notFound());
    }
  }

  private static void diff(JsonGenerator json, Outcome.TableDiff diff) throws IOException {
    json.writeNumberField("inserted", diff.inserted());
    json.writeNumberField("updated", diff.updated());
    json.writeNumberField("removed", diff.removed());
    json.writeNumberField("unchanged", diff.unchanged());
  }

  private static void source(JsonGenerator json, Outcome.SourceCounts source) throws IOException {
    json.writeStringField("topic", source.topic());
    optional(json, "file", source.file());
    optional(json, "checksum", source.checksum());
    json.writeNumberField("read", source.read());
    json.writeNumberField("loaded", source.loaded());
    json.writeNumberField("rejected", source.rejected());
    json.writeNumberField("filtered", source.filtered());
    json.writeNumberField("superseded", source.superseded());
    optional(json, "extraColumns", source.extraColumns());
    optional(json, "notes", source.notes());
  }

  private static void step(JsonGenerator json, Outcome.Step step) throws IOException {
    json.writeStringField("kind", step.kind());
    json.writeStringField("name", step.name());
    json.writeNumberField("millis", step.millis());
  }

  private static void error(JsonGenerator json, LoadError error) throws IOException {
    json.writeStringField("code", error.code().name());
    json.writeStringField("message", error.message());
    optional(json, "file", error.file());
    optional(json, "line", error.line());
    optional(json, "column", error.column());
    optional(json, "value", error.value());
    optional(json, "row", error.row());
  }

  static void request(JsonGenerator json, Outcome.Request request) throws IOException {
    json.writeStringField("operation", request.operation().name());
    field(json, "topics", request.topics());
    ScopeJson.write(json, request.scope());
    optional(json, "dryRun", request.dryRun());
    optional(json, "actor", request.actor());
    optional(json, "reason", request.reason());
    optional(json, CommandJson.pointField(request.operation()), request.point());
    optional(json, "watch", request.watch());
  }

  private static void omitted(JsonGenerator json, Outcome.Omitted omitted) throws IOException {
    json.writeNumberField("sources", omitted.sources());
    json.writeNumberField("errors", omitted.errors());
  }

  private static <T> void object(
      JsonGenerator json, String name, @Nullable T part, Fields<T> fields) throws IOException {
    if (part != null) {
      json.writeObjectFieldStart(name);
      fields.write(json, part);
      json.writeEndObject();
    }
  }

  private static <T> void byTable(
      JsonGenerator json, String name, Map<String, T> parts, Fields<T> fields) throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, T> part : parts.entrySet()) {
      object(json, part.getKey(), part.getValue(), fields);
    }
    json.writeEndObject();
  }

  private static <T> void list(JsonGenerator json, String name, List<T> parts, Fields<T> fields)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (T part : parts) {
      json.writeStartObject();
      fields.write(json, part);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
