package dev.loadline.processor.internal.command.json;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Expect;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks and reads a command's fields. Each refusal is an {@link IllegalArgumentException}. */
final class CommandReader {

  private static final List<String> OPERATIONS =
      Arrays.stream(OperationType.values()).map(Enum::name).toList();

  private static final List<String> FIELDS =
      List.of(
          "id",
          "operation",
          "topics",
          "scope",
          "rows",
          "files",
          "dryRun",
          "showDiff",
          "all",
          "allowEmpty",
          "maxRejects",
          "expect",
          "actor",
          "reason",
          "ifUnchangedSince",
          "watch",
          "asOf",
          "partial",
          "missing",
          "confined",
          "kept",
          "following");
  private static final List<String> REPLAY_FIELDS =
      List.of(
          "id", "operation", "from", "dryRun", "showDiff", "ifUnchangedSince", "actor", "reason");
  private static final List<String> RESTORE_FIELDS =
      List.of(
          "id",
          "operation",
          "to",
          "scope",
          "tables",
          "all",
          "dryRun",
          "showDiff",
          "ifUnchangedSince",
          "actor",
          "reason");
  private static final List<String> SEAL_FIELDS =
      List.of(
          "id", "operation", "scope", "dryRun", "showDiff", "ifUnchangedSince", "actor", "reason");
  private static final List<String> WATCH_FIELDS =
      List.of("id", "operation", "watch", "asOf", "actor", "reason");
  private static final int LONGEST_ID = 256;
  private static final int LONGEST_ACTOR = 256;
  private static final int LONGEST_REASON = 2000;

  private final JsonObject json;

  CommandReader(JsonObject json) {
    this.json = json;
  }

  /** The id if it is usable, whatever else is wrong. */
  @Nullable String usableId() {
    try {
      return id();
    } catch (IllegalArgumentException unusable) {
      return null;
    }
  }

  /** Everything but the scope, whose mistakes have a code of their own. */
  Command.Builder withoutScope() {
    Command.Builder command =
        operationAndSubject()
            .dryRun(json.flag("dryRun"))
            .showDiff(showDiff())
            .all(json.flag("all"))
            .allowEmpty(json.flag("allowEmpty"));
    for (String field : json.fields().keySet()) {
      switch (field) {
        case "id" -> command.id(id());
        case "rows" -> command.rows(json.rows(field));
        case "files" ->
            command.files(someTexts(field, "Leave it out to read all of the scope's files."));
        case "tables" ->
            command.tables(
                someTexts(field, "Leave it out to restore all that have the scope's columns."));
        case "maxRejects" -> command.maxRejects((int) json.count(field, Definition.MOST_REJECTS));
        case "expect" -> command.expect(expect(json.object(field)));
        case "actor" -> command.actor(shortText(field, LONGEST_ACTOR));
        case "reason" -> command.reason(shortText(field, LONGEST_REASON));
        case "ifUnchangedSince" -> command.ifUnchangedSince(token(field));
        case "watch" -> command.watch(shortText(field, LONGEST_ID));
        default -> {}
      }
    }
    return command;
  }

  WatchParameters watchParameters() {
    return new WatchParameters(
        json.has("asOf") ? instant("asOf") : null,
        json.flag("partial"),
        json.has("missing") ? json.texts("missing") : List.of(),
        json.flag("confined"),
        json.has("kept") ? dates("kept") : List.of(),
        json.has("following")
            ? json.texts("following").stream().map(StreamPosition::parse).toList()
            : null);
  }

  private List<LocalDate> dates(String field) {
    try {
      return json.texts(field).stream().map(LocalDate::parse).toList();
    } catch (DateTimeParseException e) {
      throw json.wrong(field, "a list of dates", e.getParsedString());
    }
  }

  private String token(String field) {
    String text = json.text(field);
    try {
      return StreamToken.parse(text).toString();
    } catch (IllegalArgumentException noToken) {
      throw json.wrong(field, "an outcome's token, such as \"0:42\"", text);
    }
  }

  private Command.Builder operationAndSubject() {
    if (!json.has("operation")) {
      json.allowOnly(FIELDS);
    }
    OperationType operation = operation();
    return switch (operation) {
      case LOAD, REPLACE, UNLOAD, REBUILD -> {
        json.allowOnly(FIELDS);
        yield Command.of(operation, someTexts("topics", "Name a topic or an alias."));
      }
      case REPLAY -> {
        json.allowOnly(REPLAY_FIELDS);
        yield Command.replayFrom(shortText("from", LONGEST_ID));
      }
      case RESTORE -> {
        json.allowOnly(RESTORE_FIELDS);
        yield Command.restoreTo(shortText("to", LONGEST_ID));
      }
      case SEAL, UNSEAL -> {
        json.allowOnly(SEAL_FIELDS);
        yield Command.of(operation, List.of());
      }
      case PAUSE, RESUME -> {
        json.allowOnly(WATCH_FIELDS);
        yield Command.of(operation, List.of()).watch(shortText("watch", LONGEST_ID));
      }
    };
  }

  private boolean showDiff() {
    if (json.flag("showDiff") && !json.flag("dryRun")) {
      throw new IllegalArgumentException(
          "Only a dry run can show its difference. Nothing was changed. Make it one, or see what a committed command did with loadline diff.");
    }
    return json.flag("showDiff");
  }

  private String id() {
    String id = shortText("id", LONGEST_ID);
    if (id.isEmpty()) {
      throw new IllegalArgumentException(
          "\"id\" is empty. Give the command an id, or leave it out.");
    }
    if (id.codePoints().anyMatch(CommandReader::isUnprintable)) {
      throw json.wrong("id", "free of control characters", id);
    }
    if (StreamPosition.isPosition(id)) {
      throw new IllegalArgumentException(
          "The id %s looks like a position, and those are the ids of commands that bring none. Choose another."
              .formatted(Names.quote(id)));
    }
    return id;
  }

  private static boolean isUnprintable(int codePoint) {
    return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
  }

  private OperationType operation() {
    String name = json.text("operation");
    if (!OPERATIONS.contains(name)) {
      throw new IllegalArgumentException(
          "There is no operation " + Names.quote(name) + "." + Names.hint(name, OPERATIONS));
    }
    return OperationType.valueOf(name);
  }

  private static Expect expect(JsonObject expect) {
    expect.allowOnly(List.of("minRows", "maxShrink"));
    Long minRows = expect.has("minRows") ? expect.count("minRows") : null;
    if (!expect.has("maxShrink")) {
      return new Expect(minRows, null);
    }
    try {
      return new Expect(minRows, Percent.parse(expect.text("maxShrink")));
    } catch (IllegalArgumentException noPercentage) {
      throw expect.wrong(
          "maxShrink", "a percentage from \"0%\" to \"100%\"", expect.fields().get("maxShrink"));
    }
  }

  private Instant instant(String field) {
    try {
      return Instant.parse(json.text(field));
    } catch (DateTimeParseException e) {
      throw json.wrong(field, "a time such as \"2026-01-05T18:00:00Z\"", json.text(field));
    }
  }

  private List<String> someTexts(String field, String advice) {
    List<String> texts = json.texts(field);
    if (texts.isEmpty()) {
      throw new IllegalArgumentException(json.quote(field) + " is an empty list. " + advice);
    }
    return texts;
  }

  private String shortText(String field, int longest) {
    String text = json.text(field);
    int length = text.codePointCount(0, text.length());
    if (length > longest) {
      throw new IllegalArgumentException(
          "%s has %s characters, but may have at most %s."
              .formatted(json.quote(field), length, longest));
    }
    return text;
  }
}
