package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.plan.Plan;
import dev.loadline.processor.internal.operation.Deliveries;
import dev.loadline.processor.internal.operation.LoadSeries;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.segment.UpcomingCommands.Upcoming;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link LoadSeries} among one claim's commands, and ends each as soon as a command does
 * not go as the series took for granted. Only the segment's thread uses it.
 */
final class SeriesPlanner {
  private static final int FEWEST_COMMANDS = 2;
  private static final int MOST_COMMANDS = 64;

  private final SegmentContext segmentContext;
  private final UpcomingCommands upcoming;

  /** Of the series' commands that have yet to begin. */
  private final Deque<StreamPosition> positions = new ArrayDeque<>();

  private @Nullable LoadSeries series;
  private long nextSequence;

  /** How many commands to try next. It follows how far series get, so little work is wasted. */
  private int length = FEWEST_COMMANDS;

  SeriesPlanner(SegmentContext segmentContext, UpcomingCommands upcoming) {
    this.segmentContext = segmentContext;
    this.upcoming = upcoming;
  }

  /**
   * Comes before each command.
   *
   * @param sequence its place in the journal
   */
  void begin(StreamPosition position, long sequence) {
    if (!position.equals(positions.poll()) || sequence != nextSequence) {
      series = null;
      positions.clear();
    }
    nextSequence = sequence + 1;
  }

  /** Where the running command, which is not joint, gets its rows. */
  Deliveries deliveries(Request request, Plan plan, PendingCommit pending) {
    if (series == null && LoadSeries.canBeginWith(request, segmentContext)) {
      List<Upcoming> others =
          upcoming.takeWhile(length - 1, valid -> LoadSeries.canFollow(request.command(), valid));
      if (!others.isEmpty()) {
        List<Command> commands = new ArrayList<>(List.of(request.command()));
        others.forEach(other -> commands.add(other.valid().command()));
        series =
            LoadSeries.of(
                    commands,
                    request,
                    plan,
                    segmentContext,
                    pending.transaction(),
                    pending.schema())
                .orElse(null);
      }
      int found = series == null ? 1 : series.size();
      others.subList(0, found - 1).forEach(other -> positions.add(other.position()));
      boolean tookAll = found == others.size() + 1;
      aimAt(series == null ? length / 2 : tookAll ? 2 * found : found);
    }
    return series == null ? Deliveries.OWN : series;
  }

  /**
   * Comes after each command.
   *
   * @param changesStay false unless it ran, and its changes are to be committed
   */
  void end(boolean changesStay) {
    if (series != null && !series.advance(changesStay)) {
      if (!changesStay) {
        aimAt(series.current());
      }
      series = null;
      positions.clear();
    }
  }

  private void aimAt(int commands) {
    length = Math.clamp(commands, FEWEST_COMMANDS, MOST_COMMANDS);
  }
}
