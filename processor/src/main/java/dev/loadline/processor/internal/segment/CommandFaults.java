package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.fault.Causes;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The command that last stopped a segment, and the commands that are failed unrun so that it can go
 * on: those that an operator skips, and one that the heap is too small for. One thread uses it.
 */
final class CommandFaults {
  private static final int MOST_TRIES = 3;

  /** The JVM's words for a full heap. A lack of threads or native memory is no command's doing. */
  private static final Pattern HEAP = Pattern.compile("Java heap space|GC overhead|Requ.* array ");

  private final Set<StreamPosition> skipped;
  private @Nullable StreamPosition suspect;
  private int heapFaults;

  CommandFaults(Set<StreamPosition> skipped) {
    this.skipped = skipped;
  }

  static boolean isFullHeap(Throwable fault) {
    return Causes.of(fault).stream()
        .filter(OutOfMemoryError.class::isInstance)
        .anyMatch(link -> HEAP.matcher(String.valueOf(link.getMessage())).lookingAt());
  }

  /** Notes a fault that the command met, and gives the exception that stops the segment. */
  SegmentFault met(StreamPosition position, Throwable fault) {
    heapFaults = (isSuspect(position) ? heapFaults : 0) + (isFullHeap(fault) ? 1 : 0);
    suspect = position;
    return new SegmentFault(
        "The command at %s could not be run, and will be tried again. To fail it instead, use loadline cancel %1$s, or start with --skip %1$s."
            .formatted(position),
        fault);
  }

  /** Whether it met the last fault. It must not take the answers before it down again. */
  boolean isSuspect(StreamPosition position) {
    return position.equals(suspect);
  }

  /** Whether nothing speaks against parsing the command before its turn. */
  boolean isHarmless(StreamPosition position) {
    return !isSuspect(position) && !skipped.contains(position);
  }

  /** Why the command must fail without being run. Empty if it may run. */
  List<LoadError> refusal(StreamPosition position) {
    if (skipped.contains(position)) {
      return List.of(
          LoadError.of(
              ErrorCode.SKIPPED,
              "An operator skipped this command with --skip %s. Nothing was changed."
                  .formatted(position)));
    }
    if (heapFaults >= MOST_TRIES && isSuspect(position) && heapHasRoom()) {
      return List.of(
          LoadError.of(
              ErrorCode.OUT_OF_MEMORY,
              "This command used up the node's heap of %s MiB, %s times over. Nothing was changed. Split it into smaller ones, or raise -Xmx in LOADLINE_JAVA_OPTS and send it again."
                  .formatted(Runtime.getRuntime().maxMemory() >> 20, heapFaults)));
    }
    return List.of();
  }

  /** A heap that stays full without the command is the machine's fault, and fails no command. */
  private static boolean heapHasRoom() {
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 3 * 2;
  }
}
