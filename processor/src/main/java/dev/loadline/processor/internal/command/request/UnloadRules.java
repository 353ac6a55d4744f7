package dev.loadline.processor.internal.command.request;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.expression.TrialContext;
import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.RecordingMap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a channel unloads, and the unloads that are refused because they could take too much. */
public final class UnloadRules {

  private final Request request;
  private final Definition dataset;
  private final Topic topic;
  private final Table table;

  private UnloadRules(Request request, Definition dataset, Topic topic, Channel channel) {
    this.request = request;
    this.dataset = dataset;
    this.topic = topic;
    table = dataset.table(channel.table());
  }

  static void check(Request request, Definition dataset) {
    for (Topic topic : request.topics()) {
      for (Channel channel : topic.channels()) {
        UnloadRules rules = new UnloadRules(request, dataset, topic, channel);
        if (channel.unload().isEmpty()) {
          rules.checkRemovesNoMoreThanAsked();
        }
        if (channel.unload().orElse(Unload.Rows.SCOPE).equals(Unload.Rows.SCOPE)) {
          rules.checkRestricted(request.scope().condition(rules.table.columnNames()));
        }
      }
    }
  }

  /**
   * The rows that the channel unloads. This runs the user's code, if the channel has any.
   *
   * @param context gives what that code is told of the operation, around a scope
   */
  public static Condition condition(
      Request request,
      Definition dataset,
      Topic topic,
      Channel channel,
      Function<Scope, OperationContext> context) {
    UnloadRules rules = new UnloadRules(request, dataset, topic, channel);
    return switch (channel.unload().orElse(Unload.Rows.SCOPE)) {
      case Unload.Rows.SCOPE -> request.scope().condition(rules.table.columnNames());
      case Unload.Rows.ALL -> Condition.all();
      case Unload.Rows.NONE -> Condition.none();
      case Unload.Where custom -> rules.narrowed(custom, context);
    };
  }

  /**
   * A key of the scope that makes no difference to what the channel's own unload takes. It tries a
   * condition on the request's values, and finds nothing if that fails on them.
   */
  public static Optional<String> ignoredKey(Request request, Definition dataset, Channel channel) {
    Stream<String> keys = request.scope().keys().stream();
    Unload unload = channel.unload().orElse(Unload.Rows.SCOPE);
    if (!(unload instanceof Unload.Where custom)) {
      return keys.filter(key -> unload == Unload.Rows.ALL).findFirst();
    }
    RecordingMap<Scope.Selection> read = new RecordingMap<>(request.scope().selections());
    try {
      var context =
          new TrialContext(
              "check",
              request.command().operation(),
              request.topicNames(),
              new Scope(read),
              Instant.EPOCH);
      var unused = custom.condition().apply(context);
    } catch (RuntimeException notForTheseValues) {
      return Optional.empty();
    }
    Table table = dataset.table(channel.table());
    return keys.filter(key -> table.findColumn(key).isEmpty() && !read.wasLookedUp(key))
        .findFirst();
  }

  /** The condition, and each of the scope's keys that it does not read for itself. */
  private Condition narrowed(Unload.Where custom, Function<Scope, OperationContext> context) {
    Scope scope = request.scope();
    RecordingMap<Scope.Selection> keys = new RecordingMap<>(scope.selections());
    Condition chosen =
        Objects.requireNonNull(
            custom.condition().apply(context.apply(new Scope(keys))), "It gave no condition.");
    List<String> unread = table.columnNames().stream().filter(c -> !keys.wasLookedUp(c)).toList();
    checkRestricted(scope.condition(unread).and(chosen));
    List<String> applying =
        new ArrayList<>(request.watchParameters().confined() ? table.columnNames() : unread);
    // Else the result would depend on which other values share the scope's segment.
    dataset.routingColumn().map(Column::name).ifPresent(applying::add);
    return scope.condition(applying).and(chosen);
  }

  private void checkRestricted(Condition condition) {
    if (condition.equals(Condition.all()) && !request.command().all()) {
      throw new LoadException(
          ErrorCode.TOO_WIDE,
          "This %s would remove every row of %s. Nothing was changed. Narrow it with --scope %s=..., or add --all if you mean that."
              .formatted(
                  request.command().operation(),
                  table,
                  table.partitionBy().orElse(table.key().getFirst())));
    }
  }

  private void checkRemovesNoMoreThanAsked() {
    Optional<String> ignoredKey =
        request.scope().keys().stream()
            .filter(key -> table.findColumn(key).isEmpty())
            .filter(key -> !Request.typesOf(key, topic, dataset).isEmpty())
            .findFirst();
    if (request.command().operation() == OperationType.REPLACE) {
      checkReloadsWhatItRemoves(ignoredKey);
    } else if (ignoredKey.isPresent() && !request.command().all()) {
      throw new LoadException(
          ErrorCode.TOO_WIDE,
          "%s is no column of %s, so this UNLOAD would remove the rows of every %1$s. Nothing was changed. Leave it out of the scope, or add --all if you mean that."
              .formatted(ignoredKey.get(), table));
    }
  }

  private void checkReloadsWhatItRemoves(Optional<String> ignoredKey) {
    if (!request.command().files().isEmpty()) {
      throw unsafe("it reads only the named files", "Use LOAD, leave out the files,");
    }
    if (ignoredKey.isPresent()) {
      throw unsafe(
          "it is narrowed by " + ignoredKey.get() + ", which is no column of that table",
          "Use LOAD, leave " + ignoredKey.get() + " out of the scope,");
    }
    for (Topic other : dataset.topics().values()) {
      if (other.tables().contains(table.name()) && !request.topics().contains(other)) {
        throw unsafe(
            "topic " + other.name() + " feeds that table too",
            "Request " + other.name() + " as well,");
      }
    }
  }

  private LoadException unsafe(String because, String remedy) {
    return new LoadException(
        ErrorCode.UNSAFE_REPLACE,
        "This REPLACE could remove rows of %s that it does not reload, since %s. Nothing was changed. %s or spell out the unload of topic %s's channel."
            .formatted(table, because, remedy, topic.name()));
  }
}
