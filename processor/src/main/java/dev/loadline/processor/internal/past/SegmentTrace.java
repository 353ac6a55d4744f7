package dev.loadline.processor.internal.past;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.recovery.CommitSeeker;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.PartitionTouch;
import dev.loadline.processor.internal.read.PartitionsQuery;
import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.KeyRange;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.query.Filter;
import dev.loadline.store.internal.rocks.ExportedPartitions;
import dev.loadline.store.internal.view.Change;
import dev.loadline.store.internal.view.Difference;
import dev.loadline.store.internal.view.Recoding;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds one segment's versions to a trace. It reads only the commits that changed the rows'
 * partitions.
 */
final class SegmentTrace {

  /** What an operation has done to a key so far. {@code step} is the last to have changed it. */
  private record Edit(@Nullable Entry before, @Nullable Entry after, Step step) {}

  private final SegmentPast past;
  private final TableLayout table;
  private final Trace trace;
  private final Filter filter;

  /** For each partition that may hold one of the rows, in any layout that the table has had. */
  private final Map<Partition, Recoding> recodings = new HashMap<>();

  /** The rows as far as the walk has come, by their present partition and key. */
  private final Map<Partition, SortedMap<byte[], Entry>> rows = new TreeMap<>();

  SegmentTrace(SegmentPast past, TableLayout table, Trace trace) {
    this.past = past;
    this.table = table;
    this.trace = trace;
    filter = new Filter(table, trace.keys());
  }

  void run() {
    List<SegmentPast.Origin> origins = past.origins();
    if (origins.isEmpty()) {
      throw PointSearch.outOfReach(origins);
    }
    long from = SegmentPast.fromFirstSound(origins.reversed(), this::startFrom);
    JournalIndex index = past.indexFrom(from);
    Set<JournalPosition> commits = new TreeSet<>(Comparator.comparingLong(JournalPosition::offset));
    recodings
        .keySet()
        .forEach(
            partition ->
                index
                    .touches(partition, from, past.end())
                    .forEach(touch -> commits.add(touch.commit())));
    try (CommitSeeker journal = past.seeker()) {
      for (JournalPosition place : commits) {
        journal.read(
            place,
            (commit, scratch) -> {
              for (JournalEntry entry : commit.entries()) {
                if (entry instanceof JournalEntry.Answer answer) {
                  follow(answer, scratch);
                }
              }
            });
      }
    }
  }

  /** Finds the partitions and the rows that they had then, and gives the origin's entry. */
  private long startFrom(SegmentPast.Origin origin) {
    long entry = origin.place().entry();
    JournalIndex index = past.indexFrom(entry);
    for (TableLayout layout : past.layoutsOf(table.id())) {
      Recoding recoding = new Recoding(layout, table);
      List<Partition> stored =
          layout.id() == table.id()
              ? filter.partitions(
                  () ->
                      union(
                          index.partitions(table.id()),
                          past.present().ask(new PartitionsQuery(table.id()))))
              : union(index.partitions(layout.id()), origin.partitions(layout.id())).stream()
                  .filter(
                      old ->
                          filter
                              .partitions(() -> List.of(recoding.partition(old)))
                              .contains(recoding.partition(old)))
                  .toList();
      stored.forEach(partition -> recodings.put(partition, recoding));
    }
    StoredSnapshot snapshot = origin.snapshot();
    if (snapshot != null) {
      rows.clear();
      ExportedPartitions exported = snapshot.partitions();
      Map<Partition, SortedMap<byte[], Edit>> found = new TreeMap<>();
      Step none = new Step(Step.Kind.RESTORE, "", List.of(), List.of());
      recodings.forEach(
          (partition, recoding) -> {
            try (Scratch scratch = past.shared().scratch()) {
              SortedMap<byte[], Edit> edits = found.computeIfAbsent(partition, key -> byKey());
              exported
                  .writes(recoding.from(), partition, scratch)
                  .forEach(write -> apply(recoding.change(write, scratch), none, edits));
            }
          });
      found.forEach(
          (partition, edits) -> addKept(edits.values(), onlyLoadOf(partition, entry, index)));
      trace.startsAt(snapshot.taken());
    }
    return entry;
  }

  private void addKept(Collection<Edit> edits, Optional<Outcome> load) {
    for (Edit edit : edits) {
      if (edit.after != null) {
        Row row = table.row(edit.after);
        trace.add(
            load.map(Trace.Cause::of).orElse(Trace.Cause.UNKNOWN),
            "kept",
            load.flatMap(outcome -> sourcesOf(outcome).ofLoad(row)).orElse(null),
            table,
            edit.after);
      }
    }
  }

  /** The operation that wrote all that the partition held before the entry, if one did. */
  private Optional<Outcome> onlyLoadOf(Partition partition, long entry, JournalIndex index) {
    List<PartitionTouch> touches = index.touches(partition, 0, entry);
    if (touches.isEmpty() || !touches.getLast().loads()) {
      return Optional.empty();
    }
    PartitionTouch last = touches.getLast();
    // The index forgets what triggers wrote.
    boolean isFirst =
        touches.size() == 1
            && last.first() == last.last()
            && index.start().equals(Optional.of(0L))
            && past.shared().dataset().triggers().values().stream()
                .noneMatch(trigger -> trigger.outputs().contains(table.table().name()));
    return index
        .answerFrom(last.last())
        .filter(
            answer -> answer.entry() == last.last() && (isFirst || last.lastDrop() == last.last()))
        .map(answer -> OutcomeJson.read(answer.kept().outcome()));
  }

  private void follow(JournalEntry.Answer answer, Scratch scratch) {
    SortedMap<byte[], Edit> edits = byKey();
    for (Step step : answer.steps()) {
      for (Step.Applied applied : step.changes()) {
        Recoding recoding = recodings.get(applied.change().partition());
        if (recoding != null) {
          apply(recoding.change(applied.change(), scratch), step, edits);
        }
      }
    }
    edits.values().removeIf(edit -> !new Difference.Pair(edit.before, edit.after).differs());
    if (!edits.isEmpty()) {
      Outcome outcome = OutcomeJson.read(answer.outcome());
      Trace.Cause cause = Trace.Cause.of(outcome);
      for (Edit edit : edits.values()) {
        Difference.Pair pair = new Difference.Pair(edit.before, edit.after);
        trace.add(
            cause,
            RowDiff.changeOf(pair),
            sourcesOf(outcome).of(edit.step, table.row(pair.either())),
            table,
            edit.after == null ? pair.either().asDeletion() : edit.after);
      }
    }
  }

  private void apply(Change change, Step step, SortedMap<byte[], Edit> edits) {
    SortedMap<byte[], Entry> held = rows.computeIfAbsent(change.partition(), key -> byKey());
    SortedRun run = change instanceof Change.Write write ? write.entries() : null;
    if (run == null || run.deletions() > 0) {
      for (byte[] key : List.copyOf(held.keySet())) {
        Entry written = run == null ? Entry.deletionOf(key) : run.find(key);
        if (written != null && written.deleted()) {
          note(key, held.remove(key), null, step, edits);
        }
      }
    }
    if (run != null) {
      Entries matches = filter.rows(change.partition(), new Layers(List.of(run)), KeyRange.ALL);
      long bytes = 0;
      for (Entry match = matches.next(); match != null; match = matches.next()) {
        Entry row = match.detached();
        Entry before = held.put(row.key(), row);
        bytes += before == null ? row.size() : 0;
        note(row.key(), before, row, step, edits);
        trace.requireRoom(before == null ? edits.size() : 0, bytes);
      }
    }
  }

  private static void note(
      byte[] key,
      @Nullable Entry before,
      @Nullable Entry after,
      Step step,
      SortedMap<byte[], Edit> edits) {
    if (new Difference.Pair(before, after).differs()) {
      edits.merge(
          key, new Edit(before, after, step), (first, next) -> new Edit(first.before, after, step));
    }
  }

  private RowSources sourcesOf(Outcome outcome) {
    return new RowSources(past.shared().dataset(), table, outcome);
  }

  private static List<Partition> union(List<Partition> some, List<Partition> others) {
    return Stream.concat(some.stream(), others.stream()).distinct().sorted().toList();
  }

  private static <T> SortedMap<byte[], T> byKey() {
    return new TreeMap<>(Arrays::compareUnsigned);
  }
}
