package dev.loadline.processor.internal.watch;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a watch or a retention rule adds to its command. It travels in the same JSON object.
 *
 * @param asOf a file that has changed after this time was not among those that the watch saw
 * @param missing what a watch lacks at its deadline. The command only reports that
 * @param confined whether even a channel's own {@code unload} must spare rows outside the scope
 */
public record Errand(@Nullable Instant asOf, List<String> missing, boolean confined) {

  public static final Errand NONE = new Errand(null, List.of(), false);
  public static final Errand CONFINED = new Errand(null, List.of(), true);

  public static Errand seenAt(Instant asOf) {
    return new Errand(asOf, List.of(), false);
  }

  public static Errand lacking(List<String> missing) {
    return new Errand(null, List.copyOf(missing), false);
  }
}
