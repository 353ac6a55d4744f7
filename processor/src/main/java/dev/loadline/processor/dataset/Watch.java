package dev.loadline.processor.dataset;

import dev.loadline.processor.command.OperationType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the files that arrive for some topics into commands, one for each scope. */
public final class Watch {
  private static final Duration USUAL_QUIET = Duration.ofSeconds(2);
  private static final Duration USUAL_MAX_WAIT = Duration.ofMinutes(10);

  /** What a {@code REPLACE} watch makes of a loaded file that has gone. */
  public enum Deletes {
    /** Its scope waits until the file returns, or until someone replaces the scope by hand. */
    HOLD,
    /** Its rows go, so that the tables mirror the folder. */
    UNLOAD
  }

  private final String name;
  private final List<String> topics;
  private final OperationType operation;
  private final Deletes deletes;
  private final boolean includeExisting;
  private final Duration waitAfterLastChange;
  private final Duration maxWait;
  private final Duration minInterval;
  private final @Nullable Duration deadline;
  private final @Nullable Due due;
  private final @Nullable Path archive;

  private Watch(Builder builder) {
    name = builder.name;
    topics = builder.topics;
    operation = builder.operation;
    deletes = builder.deletes;
    includeExisting = builder.includeExisting;
    waitAfterLastChange = builder.waitAfterLastChange;
    maxWait = builder.maxWait != null ? builder.maxWait : USUAL_MAX_WAIT.plus(waitAfterLastChange);
    minInterval = builder.minInterval;
    deadline = builder.deadline;
    due = builder.due;
    archive = builder.archive;
  }

  /** Starts a watch over topics or aliases. What it has loaded is remembered under its name. */
  public static Builder named(String name, String... topics) {
    return new Builder(name, List.of(topics));
  }

  public String name() {
    return name;
  }

  public List<String> topics() {
    return topics;
  }

  public OperationType operation() {
    return operation;
  }

  public Deletes deletes() {
    return deletes;
  }

  public boolean includeExisting() {
    return includeExisting;
  }

  public Duration waitAfterLastChange() {
    return waitAfterLastChange;
  }

  public Duration maxWait() {
    return maxWait;
  }

  public Duration minInterval() {
    return minInterval;
  }

  public Optional<Due> due() {
    return Optional.ofNullable(due);
  }

  public Optional<Duration> deadline() {
    return Optional.ofNullable(deadline);
  }

  public Optional<Path> archive() {
    return Optional.ofNullable(archive);
  }

  /** Collects a watch. */
  public static final class Builder {
    private final String name;
    private final List<String> topics;
    private OperationType operation = OperationType.REPLACE;
    private Deletes deletes = Deletes.HOLD;
    private boolean includeExisting = true;
    private Duration waitAfterLastChange = USUAL_QUIET;
    private @Nullable Duration maxWait;
    private Duration minInterval = Duration.ZERO;
    private @Nullable Duration deadline;
    private @Nullable Due due;
    private @Nullable Path archive;

    private Builder(String name, List<String> topics) {
      this.name = name;
      this.topics = topics;
    }

    /** {@code REPLACE}, the default, reads all of a scope's files; {@code LOAD} only the news. */
    public Builder operation(OperationType type) {
      operation = type;
      return this;
    }

    /** {@link Deletes#HOLD}, unless it is set. */
    public Builder deletes(Deletes rule) {
      deletes = rule;
      return this;
    }

    /** Whether the files that are there at the watch's first start are loaded. They are. */
    public Builder includeExisting(boolean include) {
      includeExisting = include;
      return this;
    }

    /** How long a scope's files must have been quiet: 2 seconds, unless it is set. */
    public Builder waitAfterLastChange(Duration quiet) {
      waitAfterLastChange = quiet;
      return this;
    }

    /**
     * When the quiet files load without the others: 10 minutes past the quiet period by default.
     */
    public Builder maxWait(Duration longest) {
      maxWait = longest;
      return this;
    }

    /** The least time from the end of one operation for a scope to the start of the next. */
    public Builder minInterval(Duration shortest) {
      minInterval = shortest;
      return this;
    }

    /** Reports what a scope still lacks this long after its first file. */
    public Builder deadline(Duration afterFirstFile) {
      deadline = afterFirstFile;
      return this;
    }

    /** Moves files here once they are loaded. A relative path starts at the topic's base folder. */
    public Builder archive(Path folder) {
      archive = folder;
      return this;
    }

    /** Reports each day that is not loaded in time, also if no file has come. */
    public Builder due(Due when) {
      due = when;
      return this;
    }

    public Watch build() {
      return new Watch(this);
    }
  }
}
