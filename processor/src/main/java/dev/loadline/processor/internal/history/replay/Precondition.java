package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.plan.Planner;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.seal.SealScope;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command's {@code ifUnchangedSince}. The kept answers say which tables have been written since
 * the token. Only if one of those is in the scope, or they do not reach so far, are the rows of the
 * point rebuilt and compared.
 */
public final class Precondition {
  private static final int MOST_ENTRIES = 100_000;

  private final Command command;
  private final StreamToken token;
  private final RewindCommand since;
  private final SegmentContext segmentContext;
  private final Definition dataset;
  private final AnswerHistory history;
  private final StoreTransaction present;
  private final Map<TableLayout, Condition> scope = new LinkedHashMap<>();
  private @Nullable Outcome dryRun;

  /** {@code rewindCommand} has the command, which has the condition. */
  public Precondition(
      RewindCommand rewindCommand,
      SegmentContext segmentContext,
      AnswerHistory history,
      StoreTransaction present) {
    command = rewindCommand.command();
    token = StreamToken.parse(command.ifUnchangedSince().orElseThrow());
    since =
        new RewindCommand(
            Command.restoreTo(pointOf(token, rewindCommand.token())).build(),
            rewindCommand.id(),
            rewindCommand.parts(),
            rewindCommand.token(),
            rewindCommand.time());
    this.segmentContext = segmentContext;
    dataset = segmentContext.dataset();
    this.history = history;
    this.present = present;
  }

  /** A token is at the start of each partition that it does not name, and a point is not. */
  private static String pointOf(StreamToken token, StreamToken now) {
    return token.upperBound(now).nextOffsets().keySet().stream()
        .map(partition -> partition + ":" + token.nextOffset(partition))
        .collect(Collectors.joining(","));
  }

  /** Runs the operation, or throws a {@link LoadException}. */
  public OperationResult around(Supplier<OperationResult> operation) {
    findScope();
    if (mayHaveChanged(since.point(history))) {
      compareRows();
    }
    OperationResult result = operation.get();
    if (dryRun != null) {
      compareSources(dryRun.sources(), result.sources());
    }
    return result;
  }

  private void findScope() {
    switch (command.operation()) {
      case REPLAY -> cover(dataset.tables().keySet(), Scope.EMPTY);
      case RESTORE -> {
        RestoreScope restored = RestoreScope.check(command, dataset);
        cover(restored.tables(), restored.scope());
      }
      case SEAL, UNSEAL -> {
        SealScope sealed = SealScope.check(command, dataset, present.tables(() -> {}));
        cover(sealed.tableNames(), sealed.scope());
      }
      default -> {
        Request request = Request.toRead(command, dataset);
        List<Channel> channels =
            request.topics().stream().flatMap(topic -> topic.channels().stream()).toList();
        cover(channels.stream().map(Channel::table).toList(), request.scope());
        for (Channel channel : channels) {
          if (command.operation().unloads()
              && channel.unload().equals(Optional.of(Unload.Rows.ALL))) {
            scope.put(present.catalog().layout(channel.table()), Condition.all());
          }
        }
      }
    }
  }

  /** A derived table counts only if it keeps the scope's rows apart from the others. */
  private void cover(Collection<String> loaded, Scope values) {
    Map<String, ColumnType> columns = new HashMap<>();
    for (String name : loaded) {
      Table table = dataset.table(name);
      scope.put(present.catalog().layout(name), values.condition(table.columnNames()));
      values.keys().stream()
          .flatMap(key -> table.findColumn(key).stream())
          .forEach(column -> columns.put(column.name(), column.type()));
    }
    for (String name : Planner.tablesDerived(dataset, loaded, List.of())) {
      if (dataset.table(name).columns().stream()
              .filter(column -> column.type().equals(columns.get(column.name())))
              .count()
          == columns.size()) {
        scope.putIfAbsent(present.catalog().layout(name), values.condition(columns.keySet()));
      }
    }
  }

  /** Goes back through the answers, to the last one before the point. */
  private boolean mayHaveChanged(JournalPoint point) {
    long next = history.store().place().entry() + history.unconfirmed().size();
    long oldest = history.store().folded().map(FoldPosition::oldestKept).orElse(0L);
    boolean written = false;
    try (Snapshot stored = history.store().snapshot()) {
      for (long entry = next - 1; entry >= 0; entry--) {
        if (entry < Math.max(oldest, next - MOST_ENTRIES)) {
          return true;
        }
        Outcome outcome = history.outcomeAt(entry, stored).orElse(null);
        if (outcome == null) {
          continue;
        }
        if (isDryRunOfTheCommand(outcome)) {
          dryRun = outcome;
        }
        if (!point.precedes(StreamToken.parse(outcome.token()), outcome.time())) {
          break;
        }
        written |= mayHaveWritten(outcome);
      }
    }
    return written;
  }

  private boolean mayHaveWritten(Outcome outcome) {
    Outcome.Request asked = outcome.command();
    return (asked != null && Backfill.isOne(asked))
        || scope.keySet().stream()
            .anyMatch(table -> Outcomes.mayHaveChanged(outcome, table.table()));
  }

  private boolean isDryRunOfTheCommand(Outcome outcome) {
    Outcome.Request asked = outcome.command();
    return asked != null
        && outcome.diff() != null
        && outcome.token().equals(token.toString())
        && asked.operation() == command.operation()
        && asked.scope().equals(command.scope())
        && asked
            .topics()
            .equals(dataset.resolve(command.topics()).stream().map(Topic::name).toList());
  }

  private void compareRows() {
    try (RewoundStore rewind =
        new RewoundStore(since, history, present, segmentContext.activity())) {
      rewind.stopAtThePoint();
      try (RewoundRows then = rewind.rows()) {
        TransactionDiff comparison = new TransactionDiff(present, then);
        scope.forEach(
            (table, rows) -> {
              segmentContext.activity().compare(table.table().name());
              if (!comparison.agreeOn(table, rows)) {
                throw conflict("Rows of %s in this command's scope have".formatted(table.table()));
              }
            });
      }
    }
  }

  /** The reviewer has seen what the dry run read, and not what the files hold now. */
  private void compareSources(List<Outcome.SourceCounts> seen, List<Outcome.SourceCounts> read) {
    Map<String, String> then = checksums(seen);
    Map<String, String> now = checksums(read);
    for (String file : Stream.concat(now.keySet().stream(), then.keySet().stream()).toList()) {
      if (!Objects.equals(then.get(file), now.get(file))) {
        throw conflict("The source " + Names.quote(file) + " has");
      }
    }
  }

  private static Map<String, String> checksums(List<Outcome.SourceCounts> sources) {
    Map<String, String> checksums = new LinkedHashMap<>();
    for (Outcome.SourceCounts source : sources) {
      if (source.checksum() != null) {
        checksums.merge(
            Objects.requireNonNullElse(source.file(), source.topic()),
            source.checksum(),
            String::concat);
      }
    }
    return checksums;
  }

  private LoadException conflict(String subject) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "%s changed since %s. Nothing was changed. Look again with a dry run, and give its token."
            .formatted(subject, token));
  }
}
