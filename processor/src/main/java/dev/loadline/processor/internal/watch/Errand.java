package dev.loadline.processor.internal.watch;

import dev.loadline.processor.command.Command;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a command that only watches and retention set, and that the public API hides.
 *
 * @param asOf a file that has changed after this time was not among those that the watch saw
 * @param missing what a watch lacks at its deadline. The command only reports that
 * @param confined whether even a channel's own {@code unload} must spare rows outside the scope
 */
public record Errand(@Nullable Instant asOf, List<String> missing, boolean confined) {

  public static final Errand NONE = new Errand(null, List.of(), false);
  public static final Errand CONFINED = new Errand(null, List.of(), true);

  /** Reaches the private field. {@link Command} grants it before there is any command. */
  public interface Access {
    Errand get(Command command);

    void set(Command.Builder command, Errand errand);
  }

  private static volatile @Nullable Access access;

  public static void grant(Access granted) {
    access = granted;
  }

  public static Errand of(Command command) {
    return Objects.requireNonNull(access).get(command);
  }

  public static Errand seenAt(Instant asOf) {
    return new Errand(asOf, List.of(), false);
  }

  public static Errand lacking(List<String> missing) {
    return new Errand(null, List.copyOf(missing), false);
  }

  public Command.Builder giveTo(Command.Builder command) {
    Objects.requireNonNull(access).set(command, this);
    return command;
  }
}
