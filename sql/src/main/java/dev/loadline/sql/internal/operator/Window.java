package dev.loadline.sql.internal.operator;

import dev.loadline.store.internal.batch.Batches;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The functions that share a PARTITION BY and an ORDER BY. It sorts its input by those, and adds a
 * column for each function. Rows that tie keep their order.
 *
 * @param width the input's, all of whose columns it keeps
 */
record Window(
    Operator input,
    int width,
    List<SortKey> partition,
    List<SortKey> order,
    List<WindowFunction> functions)
    implements Operator {

  @Override
  public List<Batches> open(Execution run) {
    return open(run, List.of());
  }

  @Override
  public List<Batches> open(Execution run, List<ScanHint> hints) {
    List<ScanHint> passed =
        hints.stream()
            .filter(hint -> partition.contains(SortKey.ascending(hint.column())))
            .map(hint -> hint.forGroupsAt(hint.column()))
            .toList();
    Sorter sorter = new Sorter(Stream.concat(partition.stream(), order.stream()).toList(), run);
    HeldRows.read(input.open(run, passed), IntStream.range(0, width).toArray(), run)
        .forEach(sorter::add);
    WindowRows rows = WindowRows.of(sorter, partition, order, run);
    return sorter
        .held()
        .closedAfter(
            rows.stretches().stream()
                .<Batches>map(stretch -> new WindowCursor(rows, stretch, functions, run))
                .toList());
  }
}
