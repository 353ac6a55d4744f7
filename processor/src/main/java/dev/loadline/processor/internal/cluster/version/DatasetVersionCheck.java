package dev.loadline.processor.internal.cluster.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.SchemaLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whether this node's dataset is the newest that any node has declared. Thread-safe.
 *
 * <p>A start declares its dataset, unless that is a {@link RollbackCheck} which nobody has asked
 * for.
 */
public final class DatasetVersionCheck {
  private final Definition dataset;
  private final SchemaLog log;
  private final Consumer<CancelRequest> cancellations;
  private final List<DatasetDeclaration> declarations =
      new ArrayList<>(List.of(DatasetDeclaration.NONE));
  private long nextOffset;
  private boolean importing;
  private volatile @Nullable String behind;

  /** The tables that the newest dataset has given more columns. */
  private volatile Set<String> widened = Set.of();

  /** {@code cancellations} hears of each request in the log, as {@link #refresh} comes to it. */
  public DatasetVersionCheck(
      Definition dataset, SchemaLog log, Consumer<CancelRequest> cancellations) {
    this.cancellations = cancellations;
    this.dataset = dataset;
    this.log = log;
  }

  /**
   * Makes this node's dataset the newest. It fences nobody, and reads no journal.
   *
   * @throws DatasetException if the dataset does not fit, is an older one, or abandons a derived
   *     table; then nothing was written
   */
  public synchronized void declare(Path dataDir, RollbackPolicy goBack) {
    LastRun lastRun = new LastRun(dataDir);
    for (refresh(); ; refresh()) {
      requireNoImport();
      DatasetDeclaration newest = declarations.getLast();
      DatasetDeclaration next = newest.followedBy(dataset);
      String reason = behind;
      if (reason != null) {
        new RollbackCheck(dataset, declarations, lastRun.read(dataset.name()))
            .refuseUnless(goBack, reason);
      }
      DerivedTables.requireKept(newest, dataset);
      if (reason == null
          && newest.number() > 0
          && Objects.equals(next.derived(), newest.derived())) {
        lastRun.record(newest);
        DerivedTables.warnOfAbandoned(declarations, dataset);
        return;
      }
      log.append(next.toJson().getBytes(UTF_8));
    }
  }

  public synchronized boolean hasDeclarations() {
    return declarations.size() > 1;
  }

  /** Why this node must not claim, as of the last {@link #refresh}. It never waits. */
  public Optional<String> behind() {
    return Optional.ofNullable(behind);
  }

  /**
   * The number of this node's dataset, for work that all segments must do under the same one.
   * Throws if the node is behind, as far as it knows, or as the number that another segment gave
   * suggests.
   */
  public synchronized long currentNumber(long seenElsewhere) {
    if (behind != null || seenElsewhere > declarations.getLast().number()) {
      requireNewest();
    }
    return declarations.getLast().number();
  }

  /** Reads what has been declared since the last time. */
  public synchronized void refresh() {
    for (JournalRecord record : log.readFrom(nextOffset)) {
      Optional<ImportMark> mark = ImportMark.read(record.bytes());
      if (mark.isPresent()) {
        importing = !mark.get().finished();
      } else {
        CancelRequest.read(record.bytes())
            .ifPresentOrElse(
                cancellations, () -> adopt(DatasetDeclaration.read(record, dataset.name())));
      }
      nextOffset = record.offset() + 1;
    }
  }

  /** Returns once the request is durable, and this node has heard of it. */
  public void publish(CancelRequest request) {
    log.append(request.toJson());
    refresh();
  }

  /** Throws if the node is behind now. Once it has fenced, that covers the segment's journal. */
  public void requireNewest() {
    refresh();
    requireNoImport();
    String reason = behind;
    if (reason != null) {
      throw new DatasetException(
          reason + " It leaves the segment to other nodes. Restart it with the newest dataset.");
    }
  }

  /**
   * Leaves a command to other nodes, if they may know a topic or a column that this one does not.
   */
  public void requireFitToAnswer(ParsedCommand parsed) {
    if (parsed instanceof ParsedCommand.Valid valid
        && (!valid.command().topics().stream().allMatch(this::knows)
            || wouldDropColumns(valid.command()))) {
      requireNewest();
    }
  }

  private synchronized void requireNoImport() {
    if (importing) {
      throw new DatasetException(
          "An import into dataset %s has not finished, so it holds only a part of its rows. Wait for it, or if it was cut short, run the same loadline import again."
              .formatted(dataset.name()));
    }
  }

  private boolean wouldDropColumns(Command command) {
    Set<String> tables = widened;
    return !tables.isEmpty()
        && command.operation().fetches()
        && dataset.resolve(command.topics()).stream()
            .flatMap(topic -> topic.tables().stream())
            .anyMatch(tables::contains);
  }

  private void adopt(DatasetDeclaration declared) {
    if (declared.number() > declarations.getLast().number()) {
      declarations.add(declared);
      behind = reason(declared.differencesFrom(dataset));
      widened = declared.tablesWiderThanIn(dataset);
    }
  }

  private boolean knows(String name) {
    return dataset.topics().containsKey(name) || dataset.aliases().containsKey(name);
  }

  private @Nullable String reason(List<String> differences) {
    return differences.isEmpty()
        ? null
        : "This node is behind: another has since started with a dataset %s that differs in %s."
            .formatted(dataset.name(), String.join(", ", differences));
  }
}
