package dev.loadline.processor.internal.command;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a watch, a retention rule or a log's follower adds to its command. It travels in the same
 * JSON object.
 *
 * @param asOf a file that has changed after this time was not among those that the watch saw
 * @param partial whether such a file is left for a later command, where no row depends on it
 * @param missing what a watch lacks at its deadline. The command only reports that
 * @param confined whether even a channel's own {@code unload} must spare rows outside the scope
 * @param kept the dates that a rule keeps. Each is sealed if the command would change its derived
 *     rows
 * @param following the records of a log at which the load stops. Null unless a follower sent it
 */
public record WatchParameters(
    @Nullable Instant asOf,
    boolean partial,
    List<String> missing,
    boolean confined,
    List<LocalDate> kept,
    @Nullable List<StreamPosition> following) {

  public static final WatchParameters NONE =
      new WatchParameters(null, false, List.of(), false, List.of(), null);

  public static WatchParameters keeping(List<LocalDate> kept) {
    return new WatchParameters(null, false, List.of(), true, List.copyOf(kept), null);
  }

  public static WatchParameters seenAt(Instant asOf) {
    return new WatchParameters(asOf, false, List.of(), false, List.of(), null);
  }

  public static WatchParameters upTo(Instant asOf) {
    return new WatchParameters(asOf, true, List.of(), false, List.of(), null);
  }

  public static WatchParameters following(List<StreamPosition> stops) {
    return new WatchParameters(null, false, List.of(), false, List.of(), List.copyOf(stops));
  }

  public static WatchParameters lacking(List<String> missing) {
    return new WatchParameters(null, false, List.copyOf(missing), false, List.of(), null);
  }
}
