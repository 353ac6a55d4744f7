package dev.loadline.processor.internal.command.routing;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.jspecify.annotations.Nullable;

/**
 * Routes by what is fixed for a dataset's life: the segment count, and the partition column's name
 * and type. It reads only a command's operation, its topics, its scope and whether it has a
 * condition, and judges nothing, so that nodes of different versions agree on who answers or
 * coordinates. They may differ in whether a topic feeds a reference table, which the votes then
 * settle. What it cannot route is segment 0's.
 */
public final class Router {

  private static final int LONGEST_NUMBER = 1000;

  private static final CommandRoute FIRST = CommandRoute.to(Set.of(0));

  private final List<Segment> segments;
  private final CommandRoute everywhere;
  private final @Nullable Column column;

  /** The partition column's, with any that it had before, by which other nodes may still route. */
  private final Set<String> columnNames = new HashSet<>();

  private final List<Table> referenceTables;

  /** The topics and aliases that feed those. */
  private final Set<String> referenceTopics;

  public Router(Definition dataset) {
    int count = dataset.segments();
    segments = IntStream.range(0, count).mapToObj(id -> new Segment(id, count - 1)).toList();
    everywhere = CommandRoute.toAll(count);
    column = dataset.routingColumn().orElse(null);
    dataset
        .tables()
        .values()
        .forEach(
            table ->
                table
                    .partitionBy()
                    .ifPresent(
                        name -> {
                          columnNames.add(name);
                          dataset.edits().earlierNamesOf(table.name(), name).stream()
                              .filter(old -> table.findColumn(old).isEmpty())
                              .forEach(columnNames::add);
                        }));
    referenceTables =
        dataset.tables().values().stream()
            .filter(each -> dataset.isReference(each.name()))
            .toList();
    referenceTopics =
        dataset.requestableNames().stream()
            .filter(
                name ->
                    dataset.resolve(List.of(name)).stream()
                        .flatMap(topic -> topic.tables().stream())
                        .anyMatch(dataset::isReference))
            .collect(Collectors.toUnmodifiableSet());
  }

  public List<Segment> segments() {
    return segments;
  }

  /** The segment of a value in the partition column's Java type. */
  public int segmentOf(Object value) {
    return SegmentHash.segmentOf(value, segments.size());
  }

  public CommandRoute route(byte @Nullable [] command) {
    if (segments.size() == 1 || command == null) {
      return FIRST;
    }
    try (JsonParser json = JsonText.parser(command)) {
      String operation = "";
      boolean feedsReference = false;
      boolean conditional = false;
      List<String> scopeKeys = new ArrayList<>();
      CommandRoute scoped = everywhere;
      require(json.nextToken() == JsonToken.START_OBJECT);
      for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
        JsonToken value = json.nextToken();
        if (field.equals("operation")) {
          operation = json.getText().toUpperCase(Locale.ROOT);
        } else if (field.equals("topics")) {
          feedsReference = namesAReferenceTopic(json);
        } else if (field.equals("ifUnchangedSince")) {
          conditional = true;
        } else if (field.equals("scope") && value == JsonToken.START_OBJECT) {
          scoped = routeOfScope(json, scopeKeys);
        }
        json.skipChildren();
      }
      boolean inOne = scoped.segments().size() == 1;
      CommandRoute joint =
          everywhere.coordinatedBy(inOne ? scoped.segments().iterator().next() : 0);
      CommandRoute atomic = inOne ? scoped : joint;
      // A conflict in one segment must hold back the others.
      CommandRoute own = conditional ? atomic : scoped;
      return switch (operation) {
        case "LOAD", "REPLACE", "UNLOAD" -> feedsReference ? joint : atomic;
        case "REBUILD" -> feedsReference ? joint : own;
        case "RESTORE" -> selectsReferenceRows(scopeKeys) ? joint : atomic;
        case "REPLAY" -> referenceTables.isEmpty() ? own : joint;
        case "SEAL", "UNSEAL" -> own;
        case "PAUSE", "RESUME" -> scoped;
        default -> inOne ? scoped : FIRST;
      };
    } catch (IOException | IllegalArgumentException unroutable) {
      return FIRST;
    }
  }

  /** Of the command that asked this. If that is unknown, it may have gone to any segment. */
  public CommandRoute route(Outcome.@Nullable Request asked) {
    return asked == null ? everywhere : route(Outcomes.commandOf(asked));
  }

  private boolean namesAReferenceTopic(JsonParser json) throws IOException {
    if (!json.isExpectedStartArrayToken()) {
      return referenceTopics.contains(json.getText());
    }
    boolean found = false;
    for (JsonToken next = json.nextToken(); next != JsonToken.END_ARRAY; next = json.nextToken()) {
      found |= next == JsonToken.VALUE_STRING && referenceTopics.contains(json.getText());
      json.skipChildren();
    }
    return found;
  }

  private boolean selectsReferenceRows(List<String> scopeKeys) {
    return referenceTables.stream().anyMatch(table -> table.columnNames().containsAll(scopeKeys));
  }

  /** Adds the scope's keys to the list. */
  private CommandRoute routeOfScope(JsonParser json, List<String> keys) throws IOException {
    CommandRoute route = everywhere;
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      keys.add(key);
      if (json.nextToken() != JsonToken.START_OBJECT
          && column != null
          && columnNames.contains(key)) {
        route = routeOfValues(json, column);
      }
      json.skipChildren();
    }
    return route;
  }

  private CommandRoute routeOfValues(JsonParser json, Column partitionBy) throws IOException {
    if (!json.isExpectedStartArrayToken()) {
      return CommandRoute.to(Set.of(segmentOfScalar(json, partitionBy)));
    }
    Set<Integer> owners = new HashSet<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      owners.add(segmentOfScalar(json, partitionBy));
    }
    require(!owners.isEmpty());
    return CommandRoute.to(owners);
  }

  private int segmentOfScalar(JsonParser json, Column partitionBy) throws IOException {
    JsonToken token = json.currentToken();
    require(token.isScalarValue() && token != JsonToken.VALUE_NULL);
    require(!token.isNumeric() || json.getTextLength() <= LONGEST_NUMBER);
    return segmentOf(
        partitionBy.type().convert(token.isNumeric() ? json.getDecimalValue() : json.getText()));
  }

  private static void require(boolean routable) {
    if (!routable) {
      throw new IllegalArgumentException("The command cannot be routed.");
    }
  }
}
