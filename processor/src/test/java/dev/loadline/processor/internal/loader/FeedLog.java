package dev.loadline.processor.internal.loader;

import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.eventhandling.annotation.EventHandler;
import org.axonframework.messaging.eventhandling.processing.streaming.token.ReplayToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** A plain handler that writes a line for each event. One that is replayed ends in "again". */
public class FeedLog {
  final List<ChangeEvent> events = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  Predicate<ChangeEvent> fails = event -> false;

  @EventHandler
  public void on(OperationBegan began, ProcessingContext context) {
    var outcome = began.operation().outcome();
    List<String> restated = began.operation().restated().stream().map(Table::name).toList();
    note(began, "begin " + (outcome == null ? restated : outcome.id()), context);
  }

  @EventHandler
  public void on(RowChanged change, ProcessingContext context) {
    String maker =
        change.topic() != null
            ? " by topic " + change.topic()
            : change.trigger() != null ? " by trigger " + change.trigger() : "";
    note(
        change,
        "%s %s > %s%s".formatted(change.kind(), text(change.before()), text(change.after()), maker),
        context);
  }

  @EventHandler
  public void on(OperationEnded ended, ProcessingContext context) {
    note(ended, "end " + ended.changes(), context);
  }

  /** The lines since the last call. */
  List<String> take() {
    List<String> taken = List.copyOf(lines);
    lines.clear();
    return taken;
  }

  private void note(ChangeEvent event, String line, ProcessingContext context) {
    if (fails.test(event)) {
      throw new IllegalStateException("The mail server is down.");
    }
    events.add(event);
    boolean again = ReplayToken.isReplay(TrackingToken.fromContext(context).orElseThrow());
    lines.add(again ? line + " again" : line);
  }

  private static String text(Row row) {
    return row == null
        ? "-"
        : row.toMap().values().stream().map(String::valueOf).collect(Collectors.joining(","));
  }
}
