package dev.loadline.processor.internal.command.json;

import static dev.loadline.processor.internal.json.JsonText.field;
import static dev.loadline.processor.internal.json.JsonText.optional;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Expect;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.Row;
import dev.loadline.store.internal.type.ArrayRow;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Commands as they stand on the command stream. */
public final class CommandJson {

  private CommandJson() {}

  /**
   * Reads a record, and never throws. Whatever is not understood makes it invalid, since a mistake
   * that was passed over could widen the command.
   */
  public static ParsedCommand read(byte @Nullable [] record) {
    return read(record, true);
  }

  /**
   * Reads a record that will not be run, as if it had an empty list for any rows. That takes next
   * to no memory, and its fingerprint means nothing.
   */
  public static ParsedCommand readWithoutRows(byte @Nullable [] record) {
    return read(record, false);
  }

  private static ParsedCommand read(byte @Nullable [] record, boolean withRows) {
    if (record == null) {
      return invalid(null, ErrorCode.BAD_COMMAND, "The record has no value.");
    }
    try {
      return read(JsonTree.readCommand(record, withRows));
    } catch (IllegalArgumentException e) {
      return invalid(null, ErrorCode.BAD_COMMAND, e.getMessage());
    }
  }

  private static ParsedCommand read(JsonTree.Document document) {
    JsonObject json = document.root();
    CommandReader reader = new CommandReader(json);
    if (document.flaw() != null) {
      return invalid(reader.usableId(), ErrorCode.BAD_COMMAND, document.flaw());
    }
    Command.Builder command;
    WatchParameters watchParameters;
    try {
      command = reader.withoutScope();
      watchParameters = reader.watchParameters();
    } catch (IllegalArgumentException e) {
      return invalid(reader.usableId(), ErrorCode.BAD_COMMAND, e.getMessage());
    }
    try {
      command.scope(ScopeJson.read(json));
    } catch (IllegalArgumentException e) {
      return invalid(reader.usableId(), ErrorCode.BAD_SCOPE, e.getMessage());
    }
    return new ParsedCommand.Valid(
        command.build(),
        watchParameters,
        json.has("id") ? CommandFingerprint.of(json.fields()) : "",
        json.fields());
  }

  private static ParsedCommand invalid(@Nullable String id, ErrorCode code, @Nullable String why) {
    return new ParsedCommand.Invalid(id, LoadError.of(code, String.valueOf(why)));
  }

  /** The command in UTF-8, on one line, without the fields that have their defaults. */
  public static byte[] write(Command command) {
    return write(command, WatchParameters.NONE);
  }

  public static byte[] write(Command command, WatchParameters watchParameters) {
    return JsonText.object(
        json -> {
          optional(json, "id", command.id().orElse(null));
          field(json, "operation", command.operation().name());
          if (Request.takesTopics(command.operation()) || !command.topics().isEmpty()) {
            field(json, "topics", command.topics());
          }
          optional(json, pointField(command.operation()), command.point().orElse(null));
          optional(json, "ifUnchangedSince", command.ifUnchangedSince().orElse(null));
          optional(json, "watch", command.watch().orElse(null));
          optional(json, "asOf", Objects.toString(watchParameters.asOf(), null));
          optional(json, "partial", watchParameters.partial());
          optional(json, "missing", watchParameters.missing());
          optional(json, "confined", watchParameters.confined());
          optional(json, "kept", watchParameters.kept().stream().map(LocalDate::toString).toList());
          List<StreamPosition> stops = watchParameters.following();
          if (stops != null) {
            field(json, "following", stops.stream().map(StreamPosition::toString).toList());
          }
          ScopeJson.write(json, command.scope());
          optional(json, "files", command.files());
          optional(json, "dryRun", command.dryRun());
          optional(json, "showDiff", command.showDiff());
          optional(json, "tables", command.tables());
          optional(json, "all", command.all());
          optional(json, "allowEmpty", command.allowEmpty());
          optional(json, "maxRejects", command.maxRejects().orElse(null));
          writeExpect(json, command.expect());
          optional(json, "actor", command.actor().orElse(null));
          optional(json, "reason", command.reason().orElse(null));
          if (command.rows().isPresent()) {
            writeRows(json, command.rows().get());
          }
        });
  }

  static String pointField(OperationType operation) {
    return operation == OperationType.RESTORE ? "to" : "from";
  }

  private static void writeExpect(JsonGenerator json, Expect expect) throws IOException {
    if (expect.equals(Expect.NOTHING)) {
      return;
    }
    json.writeObjectFieldStart("expect");
    optional(json, "minRows", expect.minRows());
    if (expect.maxShrinkPercent() != null) {
      field(json, "maxShrink", Percent.text(expect.maxShrinkPercent()));
    }
    json.writeEndObject();
  }

  private static void writeRows(JsonGenerator json, List<Row> rows) throws IOException {
    json.writeArrayFieldStart("rows");
    for (Row row : rows) {
      json.writeStartObject();
      List<String> columns = row.columns();
      @Nullable Object[] values = ArrayRow.valuesOf(row);
      for (int i = 0; i < values.length; i++) {
        field(json, columns.get(i), values[i]);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
