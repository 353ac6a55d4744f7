package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Statement;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.BatchCodec;
import dev.loadline.store.internal.batch.Vector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Asks an owner for the groups of its rows. The owner plans the statement itself, and takes the
 * aggregating step that reads the same as the asker's.
 *
 * @param step as {@link #describe} gives it
 * @param declared as in {@link Statement}
 * @param parameters one row, with a column for each
 */
public record GroupingTask(
    String statement,
    String step,
    Instant now,
    Map<Integer, ColumnType> declared,
    Batch parameters) {
  /** Goes up whenever an accumulator's state, or what an expression gives, changes. */
  private static final int VERSION = 1;

  static String describe(RelNode step) {
    return RelOptUtil.toString(step)
        + Statement.steps(step).map(each -> each.getRowType().getFullTypeString()).toList();
  }

  /**
   * As a batch of one row: the version, the statement, the step, the time, the declared types and
   * the parameters.
   */
  byte[] encode() {
    List<Vector> cells =
        new ArrayList<>(
            List.of(
                Vector.constant(ColumnType.INT, VERSION, 1),
                Vector.constant(ColumnType.STRING, statement, 1),
                Vector.constant(ColumnType.STRING, step, 1),
                Vector.constant(ColumnType.INSTANT, now, 1),
                Vector.constant(
                    ColumnType.STRING,
                    declared.entrySet().stream()
                        .map(each -> each + "\n")
                        .collect(Collectors.joining()),
                    1)));
    Collections.addAll(cells, parameters.columns(0, parameters.width()));
    return BatchCodec.encode(Batch.of(cells.toArray(Vector[]::new), null));
  }

  /** Empty for a task of another version. */
  public static Optional<GroupingTask> decode(byte[] bytes) {
    Batch row = BatchCodec.decode(bytes);
    return Objects.equals(row.column(0).get(0), VERSION)
            && row.column(1).get(0) instanceof String statement
            && row.column(2).get(0) instanceof String step
            && row.column(3).get(0) instanceof Instant now
            && row.column(4).get(0) instanceof String declared
        ? Optional.of(
            new GroupingTask(
                statement,
                step,
                now,
                declared
                    .lines()
                    .map(line -> line.split("=", 2))
                    .collect(
                        Collectors.toMap(
                            each -> Integer.valueOf(each[0]), each -> ColumnType.parse(each[1]))),
                row.pick(IntStream.range(5, row.width()).toArray())))
        : Optional.empty();
  }

  /** What works a task out on a run's rows. Any number of threads may use it. */
  public interface Work {
    /** As {@link Summarizer#summarize}. */
    Optional<List<List<Batch>>> summarize(Batch parameters, Execution run);
  }

  /** For all tasks with this statement and step. It is empty if the plan here has no such step. */
  public Optional<Work> plan(List<Table> tables) {
    Statement planned = Statement.planQuery(statement, tables, declared);
    List<Encoding> encodings = planned.parameters().stream().map(Encoding::of).toList();
    return Statement.steps(planned.plan())
        .filter(each -> each instanceof Aggregate && describe(each).equals(step))
        .findFirst()
        .map(
            each ->
                new Grouping((Aggregate) each, ImmutableBitSet.of(), new OperatorCompiler(planned)))
        .map(
            grouping ->
                (values, run) -> {
                  List<@Nullable Object> bound = new ArrayList<>();
                  encodings.forEach(
                      encoding -> bound.add(encoding.get(values.column(bound.size()), 0)));
                  run.evaluation().bindParameters(bound);
                  return grouping.summarize(run);
                });
  }
}
