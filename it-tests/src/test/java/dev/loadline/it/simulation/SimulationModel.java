package dev.loadline.it.simulation;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.hash.SegmentHash;
import dev.loadline.store.Row;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the commands must come to in each segment: one at a time, once each, on sorted maps. */
final class SimulationModel {

  /** What a segment must answer: {@code OK}, {@code DUPLICATE} or an error's code. */
  record Answer(long offset, String verdict) {

    static final String ANY = "ANY";

    boolean meets(@Nullable Answer due) {
      return due != null
          && offset == due.offset
          && (due.verdict.equals(ANY) || verdict.equals(due.verdict));
    }

    static Answer in(Outcome outcome) {
      return new Answer(
          StreamPosition.parse(outcome.position()).offset(),
          outcome.failed()
              ? outcome.errors().stream().map(error -> error.code().name()).findFirst().orElse("")
              : outcome.duplicate() ? "DUPLICATE" : "OK");
    }
  }

  private final List<SegmentModel> segments;

  SimulationModel(int count, SimulationTrace trace) {
    segments =
        IntStream.range(0, count)
            .mapToObj(segment -> new SegmentModel(day -> segmentOf(day) == segment, trace))
            .toList();
  }

  void add(SimulatedCommand order) {
    Set<Integer> owners = order.days().stream().map(this::segmentOf).collect(Collectors.toSet());
    boolean isJoint =
        owners.size() != 1
            && (order.effect() instanceof SimulatedCommand.Trades
                || order.effect() instanceof SimulatedCommand.Restoring);
    Optional<String> refusal = isJoint ? refusalOf(order) : Optional.empty();
    for (int segment = 0; segment < segments.size(); segment++) {
      SegmentModel model = segments.get(segment);
      if (refusal.isPresent()) {
        model.pass(refusal.filter(verdict -> model == segments.getFirst()));
      } else {
        boolean concerned = isJoint || owners.isEmpty() || owners.contains(segment);
        model.pass(concerned ? Optional.of(model.run(order)) : Optional.empty());
      }
    }
  }

  /** The coordinator runs first. Of the others' objections, any may come first. */
  private Optional<String> refusalOf(SimulatedCommand joint) {
    List<String> verdicts = segments.stream().map(segment -> segment.run(joint.tried())).toList();
    List<String> objections =
        verdicts.stream()
            .filter(Predicate.not(Set.of("OK", "DUPLICATE")::contains))
            .distinct()
            .toList();
    return objections.stream()
        .findFirst()
        .map(
            first ->
                objections.size() == 1 || first.equals(verdicts.getFirst()) ? first : Answer.ANY);
  }

  List<Answer> answers(int segment) {
    return segments.get(segment).answers;
  }

  /** The segment's rows by table: before any command, after the first, and so on. */
  List<Map<String, List<Row>>> states(int segment) {
    return segments.get(segment).states;
  }

  /** A day that stands for what cannot be routed. */
  LocalDate dayOfFirstSegment() {
    return Stream.iterate(SimulatedDataset.MON, day -> day.plusDays(1))
        .filter(day -> segmentOf(day) == 0)
        .findFirst()
        .orElseThrow();
  }

  static String keyOf(Row trade) {
    return trade.get("Day") + trade.getString("Id");
  }

  private int segmentOf(LocalDate day) {
    return SegmentHash.of(day) & (segments.size() - 1);
  }
}
