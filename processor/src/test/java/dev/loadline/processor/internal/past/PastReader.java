package dev.loadline.processor.internal.past;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.internal.history.replay.JournalPoint;
import dev.loadline.processor.internal.projection.StartPointSearch;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.Condition;
import dev.loadline.store.Row;
import dev.loadline.store.internal.batch.Batches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a stepped node's past, with one cache until the node restarts. */
final class PastReader implements AutoCloseable {
  private final SteppedNode node;
  private final PastReads shared;

  PastReader(SteppedNode node) {
    this.node = node;
    shared = new PastReads(node.definition(), node.loader.stores());
  }

  <T> T read(Function<Past, T> question) {
    try (Reading reading = node.loader.read(Duration.ZERO);
        Past past = shared.before(reading)) {
      return question.apply(past);
    }
  }

  List<Row> asOf(String point, String table, Condition rows) {
    return read(past -> past.asOf(point(point)).query(table).where(rows).list());
  }

  /** Each row's cells, with spaces between them. */
  List<String> diff(String table, String from, String to) {
    return read(
        past ->
            lines(
                past.diff(
                        table,
                        Scope.EMPTY,
                        point(from),
                        Optional.ofNullable(to).map(PastReader::point))
                    .rows(),
                0));
  }

  List<String> dryRun(String table, Outcome outcome) {
    return read(
        past -> lines(past.dryRun(table, Scope.EMPTY, point(outcome.position())).rows(), 0));
  }

  /** Without the times. */
  List<String> trace(String table, Scope key) {
    return read(past -> lines(past.trace(table, key).rows(), 1));
  }

  @Override
  public void close() {
    shared.close();
  }

  private static StartPointSearch.Wanted point(String text) {
    return new StartPointSearch.Wanted(JournalPoint.parse(text).orElseThrow(), null);
  }

  private static List<String> lines(Batches rows, int firstColumn) {
    List<String> lines = new ArrayList<>();
    rows.forEach(
        batch ->
            IntStream.range(0, batch.size())
                .forEach(
                    row ->
                        lines.add(
                            IntStream.range(firstColumn, batch.width())
                                .mapToObj(id -> Objects.toString(batch.column(id).get(row), "-"))
                                .collect(Collectors.joining(" ")))));
    return lines;
  }
}
