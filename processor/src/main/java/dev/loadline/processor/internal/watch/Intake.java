package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.request.Request;
import dev.loadline.store.Tables;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a watch means to one fetch of a topic that it follows, whoever sent the command. If the
 * watch did, the source notes here what it read. For the fetch's thread, until the fetch ends.
 */
public final class Intake {
  /** A fetch that has one. */
  public interface Carrier {
    Optional<Intake> intake();
  }

  private final Watch watch;
  private final String topic;
  private final Request request;
  private final Ledger ledger;
  private final @Nullable WatchScope scope;
  private final Map<String, Ledger.Entry> read = new HashMap<>();
  private @Nullable Set<String> present;

  private Intake(WatchPlan plan, Topic topic, Request request, Tables tables) {
    this.watch = plan.watch();
    this.topic = topic.name();
    this.request = request;
    ledger = new Ledger(tables, watch.name());
    scope = request.command().watch().isPresent() ? WatchedLoad.scopeOf(plan, request) : null;
  }

  /** Empty unless the command's own watch follows the topic, or one with an archive does. */
  public static Optional<Intake> of(
      Definition dataset, Request request, Topic topic, Tables tables) {
    Optional<String> sender = request.command().watch();
    return dataset.watches().values().stream()
        .filter(watch -> sender.map(watch.name()::equals).orElse(watch.archive().isPresent()))
        .map(watch -> new WatchPlan(dataset, watch))
        .filter(plan -> plan.watched().contains(topic))
        .findFirst()
        .map(plan -> new Intake(plan, topic, request, tables));
  }

  public Optional<Path> archive() {
    return watch.archive();
  }

  /** Whether files may have gone to the archive, so that it must be there. */
  public boolean hasArchived() {
    return watch.archive().isPresent() && ledger.state().archiving();
  }

  /** Whether files that the ledger has are to be left out. */
  public boolean takesOnlyNews() {
    return scope != null && request.command().operation() == OperationType.LOAD;
  }

  /** See {@link Errand#asOf}. */
  public Optional<Instant> asOf() {
    return Optional.ofNullable(request.errand().asOf());
  }

  public Optional<Ledger.Entry> recorded(String file) {
    return scope == null ? Optional.empty() : ledger.entry(scope, topic, file);
  }

  public void record(String file, Ledger.Entry entry) {
    read.put(file, entry);
  }

  /** Has the ledger forget the scope's other files, so that they are news if they come back. */
  public void forgetAllBut(Set<String> files) {
    present = files;
  }

  void writeTo(LedgerEdit edit, WatchScope own) {
    Set<String> kept = present;
    if (kept != null) {
      ledger
          .files(own, topic)
          .filter(file -> !kept.contains(file))
          .forEach(file -> edit.remove(own, topic, file));
    }
    read.forEach((file, entry) -> edit.put(own, topic, file, entry));
  }
}
