package dev.loadline.processor.internal.command.request;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Expect;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A command that fits the dataset.
 *
 * @param topics with aliases resolved, in the order of declaration
 * @param scope with each value in its key's type
 */
public record Request(
    Command command, WatchParameters watchParameters, List<Topic> topics, Scope scope) {

  /** Checks the command, or throws a {@link LoadException} that says what is wrong with it. */
  public static Request check(
      Command command, WatchParameters watchParameters, Definition dataset) {
    Request read = toRead(command, dataset);
    Request request = new Request(command, watchParameters, read.topics, read.scope);
    request.checkRowsAndFiles();
    if (command.operation().fetches()) {
      request.topics().forEach(request::checkSourceTakesScope);
      request.topics.forEach(topic -> request.checkKeepsNoDistantCells(topic, dataset));
      request.topics.forEach(topic -> request.checkPartitionPlaceholders(topic, dataset));
    }
    if (command.operation().unloads()) {
      UnloadRules.check(request, dataset);
    }
    return request;
  }

  /** Checks only the topics and the scope's types, for a reading that changes nothing. */
  public static Request toRead(Command command, Definition dataset) {
    for (String name : command.topics()) {
      if (!dataset.topics().containsKey(name) && !dataset.aliases().containsKey(name)) {
        throw new LoadException(
            ErrorCode.UNKNOWN_TOPIC,
            "There is no topic %s.%s"
                .formatted(Names.quote(name), Names.hint(name, dataset.requestableNames())));
      }
    }
    List<Topic> topics = dataset.resolve(command.topics());
    return new Request(
        command, WatchParameters.NONE, topics, typed(command.scope(), topics, dataset));
  }

  /** Whether a command of this type names topics. */
  public static boolean takesTopics(OperationType type) {
    return type.fetches() || type.unloads() || type == OperationType.REBUILD;
  }

  /** Whether {@link #toRead} accepts the command. */
  public static boolean fitsTopicsAndScope(Command command, Definition dataset) {
    try {
      toRead(command, dataset);
      return true;
    } catch (LoadException refused) {
      return false;
    }
  }

  /** What the command expects of the topic, and the topic's own where the command is silent. */
  public Expect expectOf(Topic topic) {
    Expect asked = command.expect();
    Expect usual = topic.expect();
    return new Expect(
        asked.minRows() != null ? asked.minRows() : usual.minRows(),
        asked.maxShrinkPercent() != null ? asked.maxShrinkPercent() : usual.maxShrinkPercent());
  }

  /** Whether the topic's rows may take values from the stored rows that they overwrite. */
  public boolean keepsAbsentCells(Topic topic) {
    return command.operation() == OperationType.LOAD && !topic.optionalColumns().isEmpty();
  }

  /**
   * Whether the segment that reads the sources holds the table's rows for the whole scope. Of a
   * partitioned table it does only if the scope names one partition.
   */
  public boolean seesAllOf(String table, Definition dataset) {
    return dataset.isReference(table)
        || dataset.routingColumn().map(by -> scope.value(by.name()).isPresent()).orElse(true);
  }

  public List<String> topicNames() {
    return topics.stream().map(Topic::name).toList();
  }

  /** The types that a scope key has for the topic: its columns', or else its placeholder's. */
  public static Set<ColumnType> typesOf(String key, Topic topic, Definition dataset) {
    Set<ColumnType> types = new LinkedHashSet<>();
    topic
        .tables()
        .forEach(t -> dataset.table(t).findColumn(key).ifPresent(c -> types.add(c.type())));
    if (types.isEmpty()) {
      Optional.ofNullable(topic.source().placeholders().get(key)).ifPresent(types::add);
    }
    return types;
  }

  private static Scope typed(Scope written, List<Topic> topics, Definition dataset) {
    Map<String, Scope.Selection> typed = new LinkedHashMap<>();
    written
        .selections()
        .forEach(
            (key, selection) -> {
              try {
                typed.put(key, selection.as(typeOf(key, topics, dataset)));
              } catch (BadValueException e) {
                throw new LoadException(
                    LoadError.of(
                            ErrorCode.BAD_SCOPE,
                            "In the scope, " + key + " " + e.getMessage() + ".")
                        .inCell(key, e.value()));
              }
            });
    return new Scope(typed);
  }

  private static ColumnType typeOf(String key, List<Topic> topics, Definition dataset) {
    List<ColumnType> types =
        topics.stream().flatMap(topic -> typesOf(key, topic, dataset).stream()).distinct().toList();
    if (types.size() == 1) {
      return types.getFirst();
    }
    String message;
    if (types.isEmpty()) {
      Set<String> known = new LinkedHashSet<>();
      for (Topic topic : topics) {
        known.addAll(topic.source().placeholders().keySet());
        topic.tables().forEach(table -> known.addAll(dataset.table(table).columnNames()));
      }
      message =
          "The scope key %s is neither a column of the topics' tables nor a placeholder.%s"
              .formatted(Names.quote(key), Names.hint(key, known));
    } else {
      message =
          "The scope key %s has the types %s in these topics. Give it one type, or request the topics apart."
              .formatted(key, types);
    }
    throw new LoadException(
        LoadError.of(ErrorCode.BAD_SCOPE, message).inCell(Names.shortened(key), null));
  }

  private void checkRowsAndFiles() {
    boolean hasRows = command.rows().isPresent();
    boolean hasFiles = !command.files().isEmpty();
    if ((hasRows || hasFiles) && !command.operation().fetches()) {
      throw badCommand(
          "%s fetches nothing, so it takes no %s. Narrow it with a scope."
              .formatted(command.operation(), hasRows ? "rows" : "files"));
    }
    if (hasRows && topics.stream().noneMatch(topic -> topic.source().equals(Source.inline()))) {
      throw badCommand(
          "The command has rows, but none of " + topicNames() + " is an inline topic.");
    }
    if (hasFiles && (topics.size() != 1 || !topics.getFirst().source().readsFiles())) {
      throw badCommand(
          "A command that names files must request one topic that reads files, not %s."
              .formatted(topicNames()));
    }
  }

  private void checkSourceTakesScope(Topic topic) {
    try {
      topic.source().checkScope(topic.name(), scope);
    } catch (Throwable thrown) {
      throw UserCode.failure(ErrorCode.BAD_SCOPE, "The source of topic " + topic.name(), thrown);
    }
  }

  private void checkKeepsNoDistantCells(Topic topic, Definition dataset) {
    if (keepsAbsentCells(topic) && !topic.tables().stream().allMatch(t -> seesAllOf(t, dataset))) {
      throw new LoadException(
          ErrorCode.BAD_SCOPE,
          "Topic %s has optionalColumns, whose stored values a LOAD keeps, and those lie in %s segments. Nothing was changed. Name exactly one %s in the scope, or use REPLACE."
              .formatted(
                  topic.name(), dataset.segments(), dataset.routingColumn().orElseThrow().name()));
    }
  }

  private void checkPartitionPlaceholders(Topic topic, Definition dataset) {
    for (String table : topic.tables()) {
      String partitionBy = dataset.table(table).partitionBy().orElse("");
      if (topic.source().placeholders().containsKey(partitionBy)
          && !scope.keys().contains(partitionBy)
          && !command.all()) {
        throw new LoadException(
            ErrorCode.TOO_WIDE,
            "The scope has no %s, so topic %s would load %s. Add --scope %1$s=..., or --all if you mean that."
                .formatted(
                    partitionBy,
                    topic.name(),
                    command.files().isEmpty() ? "every one" : "any that a named file's path has"));
      }
    }
  }

  private static LoadException badCommand(String message) {
    return new LoadException(ErrorCode.BAD_COMMAND, message);
  }
}
