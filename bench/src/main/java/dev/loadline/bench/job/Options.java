package dev.loadline.bench.job;

import dev.loadline.bench.data.Corrections;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The sizes and the set-up of a run. */
@SuppressWarnings("NullAway.Init")
public final class Options {

  private static final int FULL_ROWS = 1_000_000;
  private static final int FULL_DAYS = 200;

  @Option(
      names = "--rows",
      converter = Rows.class,
      description =
          "Trades in a day, which most other sizes follow. The shape vectors has a tenth. Default: 1000000.")
  int rows = FULL_ROWS;

  @Option(
      names = "--warm-ups",
      converter = Count.class,
      description = "Rounds that are not counted. Default: 5.")
  int warmUps = 5;

  @Option(
      names = "--rounds",
      converter = Positive.class,
      description = "Rounds that are counted. Default: 5.")
  int rounds = 5;

  @Option(
      names = "--days",
      converter = Positive.class,
      description = "Stored days in history, and files in segments. Default: 200.")
  int days = FULL_DAYS;

  @Option(
      names = "--stored-day-rows",
      paramLabel = "<rows>",
      converter = Positive.class,
      description = "Trades in each stored day of history. Default: a twentieth of --rows.")
  private @Nullable Integer storedDayRows;

  @Option(
      names = "--commands",
      converter = Positive.class,
      description =
          "Commands in a round. Default: enough for a tenth of --rows in the updates, and 500 in latency.")
  private @Nullable Integer commands;

  @Option(names = "--no-peers", description = "Runs Loadline alone. Answers are still checked.")
  boolean noPeers;

  @Option(
      names = "--record",
      paramLabel = "<folder>",
      description = "Records Loadline's counted rounds with Flight Recorder, into this folder.")
  @Nullable Path recordings;

  @Option(
      names = "--node-options",
      paramLabel = "<options>",
      defaultValue = "${env:LOADLINE_JAVA_OPTS:-}",
      description = "JVM options for Loadline's nodes. Default: LOADLINE_JAVA_OPTS.")
  String nodeOptions;

  @Option(
      names = "--postgres",
      paramLabel = "<folder>",
      description =
          "The folder of initdb and postgres. Default: the PATH, then /usr/lib/postgresql.")
  @Nullable Path postgres;

  @Option(
      names = "--scratch",
      paramLabel = "<folder>",
      description = "Where data goes while a job runs. Default: the temporary folder.")
  Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(
      names = "--inputs",
      paramLabel = "<folder>",
      description = "Keeps the generated files and their answers there, for later runs.")
  @Nullable Path inputs;

  @Option(
      names = "--launcher",
      paramLabel = "<file>",
      defaultValue = "${sys:loadline.launcher:-loadline}",
      description = "The loadline script of the build to time. Default: this one's.")
  Path launcher;

  @Option(
      names = "--baseline",
      paramLabel = "<file>",
      description = "The loadline script of another build, which takes turns with it.")
  @Nullable Path baseline;

  /** What a reader of the figures has to know of these options. */
  public String describe() {
    boolean full = rows == FULL_ROWS && days == FULL_DAYS && commands == null;
    return "Rounds: %d, after %d to warm up.".formatted(rounds, warmUps)
        + (full ? "" : " The targets are meant for the default sizes, and these are others.")
        + (recordings == null ? "" : " Flight Recorder slows Loadline down.");
  }

  int storedDayRows(int byDefault) {
    return Objects.requireNonNullElse(storedDayRows, byDefault);
  }

  int commands(int byDefault) {
    return Objects.requireNonNullElse(commands, byDefault);
  }

  private static int between(int least, int most, String text) {
    long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new TypeConversionException(
          "'%s' is not a whole number from %d to %d".formatted(text, least, most));
    }
    return (int) value;
  }

  static final class Rows implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(Corrections.ROWS_A_COMMAND, 100 * FULL_ROWS, text);
    }
  }

  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(0, 100 * FULL_ROWS, text);
    }
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return between(1, 100 * FULL_ROWS, text);
    }
  }
}
