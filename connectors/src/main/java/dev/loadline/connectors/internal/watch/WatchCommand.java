package dev.loadline.connectors.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.watch.plan.WatchPlan;
import dev.loadline.store.internal.value.Values;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A watch's command, and the files that it stands for. Its id derives from its body, those files
 * and the ledger's version. So whoever sends it again, after a crash, sends a duplicate, while a
 * file that gets its earlier content back is a new command.
 */
record WatchCommand(
    Command command, WatchParameters watchParameters, Map<PendingFile, FileStamp> files) {
  /** Naming up to so many files spares the operation a search among those that are loaded. */
  private static final int FEW = 100;

  private static final int MOST_NAMED = 1000;
  private static final int LONGEST_LABEL = 100;

  /**
   * For the quiet files, of which there is at least one.
   *
   * @param mayEmpty whether a mirror has lost files, so that few rows or none may be left
   */
  static WatchCommand load(
      WatchContext watchContext, Backlog backlog, QuietFiles files, boolean mayEmpty) {
    Watch watch = watchContext.plan().watch();
    Command.Builder command = watchContext.plan().command(backlog.scope).allowEmpty(mayEmpty);
    List<PendingFile> taken = files.taken();
    boolean leavesSomeOut = taken.size() < backlog.pending().size();
    if (watchContext.isDivisible() && (leavesSomeOut || taken.size() <= FEW)) {
      taken = inNameOrder(taken).stream().limit(MOST_NAMED).toList();
      command.files(taken.stream().map(pendingFile -> pendingFile.file.name()).toList());
    }
    return of(command, files.watchParameters(watch), watch, backlog, taken);
  }

  /** The command that only reports what a scope lacks at its deadline. */
  static WatchCommand overdue(WatchPlan plan, Backlog backlog, List<String> missing) {
    return of(
        plan.command(backlog.scope),
        WatchParameters.lacking(missing),
        plan.watch(),
        backlog,
        List.of());
  }

  private static WatchCommand of(
      Command.Builder command,
      WatchParameters watchParameters,
      Watch watch,
      Backlog backlog,
      List<PendingFile> files) {
    command.actor("watch " + watch.name());
    StringBuilder facts =
        new StringBuilder(new String(CommandJson.write(command.build(), watchParameters), UTF_8));
    for (PendingFile pendingFile : inNameOrder(files)) {
      FileStamp stamp = pendingFile.file.stamp();
      facts.append('\n').append(pendingFile.file.name());
      facts.append(List.of(stamp.size(), stamp.modified(), stamp.changed(), stamp.inode()));
    }
    long digest =
        UUID.nameUUIDFromBytes(facts.toString().getBytes(UTF_8)).getLeastSignificantBits();
    String id =
        "%s%s-%d-%016x"
            .formatted(watch.name(), label(backlog), backlog.version().number() + 1, digest);
    return new WatchCommand(
        command.id(id).build(),
        watchParameters,
        files.stream()
            .collect(Collectors.toMap(file -> file, pendingFile -> pendingFile.file.stamp())));
  }

  /** The scope's values, in characters that a shell and a URL take as they are. */
  private static String label(Backlog backlog) {
    Scope scope = backlog.scope.values();
    String label =
        scope.keys().stream()
            .map(key -> "-" + Values.text(scope.value(key).orElseThrow()))
            .collect(Collectors.joining())
            .replaceAll("[^A-Za-z0-9.-]", "_");
    return label.substring(0, Math.min(label.length(), LONGEST_LABEL));
  }

  private static List<PendingFile> inNameOrder(Collection<PendingFile> files) {
    return files.stream()
        .sorted(Comparator.comparing(pendingFile -> pendingFile.file.name(), Values::compare))
        .toList();
  }
}
