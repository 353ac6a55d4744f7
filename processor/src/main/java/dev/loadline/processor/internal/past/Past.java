package dev.loadline.processor.internal.past;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.internal.read.AnswerQuery;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.query.StoredRows;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/**
 * The states that led up to one reading. While it is open, this node trims none of the journal that
 * it has used. Its methods throw an {@link IllegalArgumentException} for a point that is ahead,
 * ambiguous or out of reach, and so may the reads that they give.
 */
public final class Past implements AutoCloseable {
  private final PastReads shared;
  private final Reading present;
  private final Scratch scratch;
  private final Map<Integer, SegmentPast> segments = new HashMap<>();

  Past(PastReads shared, Reading present) {
    this.shared = shared;
    this.present = present;
    scratch = shared.scratch();
  }

  /** The tables just before the point. It needs no closing of its own. */
  public Reading asOf(StartPointSearch.Wanted point) {
    return present.through(copiesAt(point)::apply);
  }

  /**
   * The rows that differ between two points, and that match at either.
   *
   * @param to empty for the present
   */
  public RowDiff diff(
      String name,
      Scope where,
      StartPointSearch.Wanted from,
      Optional<StartPointSearch.Wanted> to) {
    TableLayout table = present.layout(name);
    Condition keys = where.condition(table.table().key());
    RowDiff diff = new RowDiff(table, where);
    IntFunction<PastCopy> before = copiesAt(from);
    IntFunction<PastCopy> after = to.map(this::copiesAt).orElseGet(() -> copies(SegmentPast::end));
    Set<Object> changed = new LinkedHashSet<>();
    for (int segment : present.segmentsOf(name, keys)) {
      PastCopy copy = before.apply(segment);
      PastCopy other = after.apply(segment);
      present
          .layoutIn(segment, name)
          .ifPresent(
              stored ->
                  copy.partitionsChangedUntil(other, stored, keys)
                      .forEach(
                          partition ->
                              changed.add(
                                  stored.partitionId() < 0 ? name : stored.valueOf(partition))));
    }
    if (changed.isEmpty()) {
      return diff;
    }
    Condition rows =
        table
            .table()
            .partitionBy()
            .map(column -> Condition.in(column, List.copyOf(changed)))
            .orElse(Condition.all())
            .and(keys);
    return diff.between(rowsOf(before, name, rows), rowsOf(after, name, rows));
  }

  /** The rows that a dry run with {@code showDiff} would have changed. */
  public RowDiff dryRun(String name, Scope where, StartPointSearch.Wanted command) {
    TableLayout table = present.layout(name);
    RowDiff diff = new RowDiff(table, where);
    DryRunRows rows = new DryRunRows(table, command.point(), scratch);
    for (int segment : present.segmentsOf(name, Condition.all())) {
      rows.addPartOf(segment(segment), present.layoutIn(segment, name));
    }
    return rows.into(diff);
  }

  /** Each version of the rows that the scope selects by columns of their key. */
  public Trace trace(String name, Scope where) {
    TableLayout table = present.layout(name);
    Trace trace = new Trace(table, where);
    for (int segment : present.segmentsOf(name, trace.keys())) {
      present
          .layoutIn(segment, name)
          .ifPresent(stored -> new SegmentTrace(segment(segment), stored, trace).run());
    }
    return trace;
  }

  @Override
  public synchronized void close() {
    for (SegmentPast segment : segments.values()) {
      try (segment) {
        shared.cache().release(segment);
      }
    }
    scratch.close();
  }

  private synchronized SegmentPast segment(int segment) {
    return segments.computeIfAbsent(segment, id -> new SegmentPast(shared, id, present.copyOf(id)));
  }

  private Batches rowsOf(IntFunction<PastCopy> copies, String table, Condition rows) {
    return ((StoredRows) present.through(copies::apply).query(table).where(rows)).batches();
  }

  private IntFunction<PastCopy> copiesAt(StartPointSearch.Wanted wanted) {
    JournalPoint point = wanted.point();
    if (point instanceof JournalPoint.Before(List<StreamPosition> next)) {
      if (next.getFirst().partition() == ImportedAnswers.PARTITION) {
        throw PointSearch.beforeTheImport();
      }
      Optional.ofNullable(wanted.id()).ifPresent(id -> requireComesNext(id, point));
    }
    return copies(
        past -> {
          requireReached(point, past);
          return new PointSearch(past, point).entry();
        });
  }

  private IntFunction<PastCopy> copies(ToLongFunction<SegmentPast> entries) {
    Map<Integer, PastCopy> copies = new ConcurrentHashMap<>();
    return segment ->
        copies.computeIfAbsent(
            segment,
            id -> {
              SegmentPast past = segment(id);
              synchronized (past) {
                return new PastCopy(past, entries.applyAsLong(past));
              }
            });
  }

  /** Otherwise the command had its position on an earlier command stream. */
  private void requireComesNext(String id, JournalPoint point) {
    SegmentPast past = segment(present.outcome(id).map(Outcome::segment).orElse(0));
    long entry = new PointSearch(past, point).entry();
    if (past.indexFrom(entry)
        .answerFrom(entry)
        .filter(next -> next.kept().id().equals(id))
        .isEmpty()) {
      throw StartPointSearch.ambiguous();
    }
  }

  /** A segment's token may trail the others', while it only skips their commands. */
  private void requireReached(JournalPoint point, SegmentPast first) {
    StreamToken newest = first.folded().map(FoldPosition::token).orElse(StreamToken.START);
    for (int segment = 0; point.isAheadOf(newest); segment++) {
      if (segment == shared.dataset().segments()) {
        throw StartPointSearch.inTheFuture(newest);
      }
      newest = newest.upperBound(present.ask(segment, new AnswerQuery("")).token());
    }
  }
}
