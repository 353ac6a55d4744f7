package dev.loadline.processor.command;

import dev.loadline.store.Row;
import dev.loadline.store.internal.type.StreamedRows;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request to load or unload. Build one with {@link #load} and its like. */
public final class Command {

  private final Builder fields;

  private Command(Builder fields) {
    this.fields = fields;
  }

  public static Builder of(OperationType operation, List<String> topics) {
    return new Builder(operation, topics);
  }

  public static Builder load(String... topics) {
    return of(OperationType.LOAD, List.of(topics));
  }

  public static Builder replace(String... topics) {
    return of(OperationType.REPLACE, List.of(topics));
  }

  public static Builder unload(String... topics) {
    return of(OperationType.UNLOAD, List.of(topics));
  }

  public static Builder rebuild(String... topics) {
    return of(OperationType.REBUILD, List.of(topics));
  }

  /** See {@link #point}. */
  public static Builder replayFrom(String point) {
    return of(OperationType.REPLAY, List.of()).point(point);
  }

  /** See {@link #point}. It needs a scope, or {@code all}. */
  public static Builder restoreTo(String point) {
    return of(OperationType.RESTORE, List.of()).point(point);
  }

  /** It needs a scope, whose one key is a partition column. */
  public static Builder seal() {
    return of(OperationType.SEAL, List.of());
  }

  /** It needs a scope, as {@link #seal} does. */
  public static Builder unseal() {
    return of(OperationType.UNSEAL, List.of());
  }

  /** What makes resending safe. Without one, the command's position on the stream is its id. */
  public Optional<String> id() {
    return Optional.ofNullable(fields.id);
  }

  public OperationType operation() {
    return fields.operation;
  }

  /** Topics or aliases. */
  public List<String> topics() {
    return fields.topics;
  }

  public Scope scope() {
    return fields.scope;
  }

  /** The files to read in place of those that the topic's path matches; empty for all of those. */
  public List<String> files() {
    return fields.files;
  }

  /** The rows for an inline topic. */
  public Optional<List<Row>> rows() {
    return Optional.ofNullable(fields.rows);
  }

  public boolean dryRun() {
    return fields.dryRun;
  }

  /** Whether a dry run keeps the rows that it would change, for {@code loadline diff} to show. */
  public boolean showDiff() {
    return fields.showDiff;
  }

  /** The tables that a restore is limited to; empty for all that have the scope's columns. */
  public List<String> tables() {
    return fields.tables;
  }

  /** Whether the sender means to leave a table or the partition column unrestricted. */
  public boolean all() {
    return fields.all;
  }

  /** Whether a replace may take a source that has no rows. */
  public boolean allowEmpty() {
    return fields.allowEmpty;
  }

  /** How many bad rows each topic may have, in place of the topic's own limit. */
  public Optional<Integer> maxRejects() {
    return Optional.ofNullable(fields.maxRejects);
  }

  public Expect expect() {
    return fields.expect;
  }

  public Optional<String> actor() {
    return Optional.ofNullable(fields.actor);
  }

  public Optional<String> reason() {
    return Optional.ofNullable(fields.reason);
  }

  /**
   * Where a replay starts, or what a restore goes back to: just before a token, a command id or a
   * time, or {@code start}.
   */
  public Optional<String> point() {
    return Optional.ofNullable(fields.point);
  }

  /** A token, such as a dry run's. The command fails if its scope has changed since then. */
  public Optional<String> ifUnchangedSince() {
    return Optional.ofNullable(fields.ifUnchangedSince);
  }

  /** The watch that sent the command, or that it pauses or resumes. */
  public Optional<String> watch() {
    return Optional.ofNullable(fields.watch);
  }

  /** Collects a command's fields. Each is described at its getter in {@link Command}. */
  public static final class Builder {

    private final OperationType operation;
    private final List<String> topics;
    private @Nullable String id;
    private Scope scope = Scope.EMPTY;
    private List<String> files = List.of();
    private @Nullable List<Row> rows;
    private boolean dryRun;
    private boolean showDiff;
    private List<String> tables = List.of();
    private boolean all;
    private boolean allowEmpty;
    private @Nullable Integer maxRejects;
    private Expect expect = Expect.NOTHING;
    private @Nullable String actor;
    private @Nullable String reason;
    private @Nullable String point;
    private @Nullable String ifUnchangedSince;
    private @Nullable String watch;

    private Builder(OperationType operation, List<String> topics) {
      this.operation = operation;
      this.topics = List.copyOf(topics);
    }

    public Builder id(String id) {
      this.id = id;
      return this;
    }

    public Builder scope(Scope scope) {
      this.scope = scope;
      return this;
    }

    /** Adds one value to the scope. */
    public Builder scope(String key, Object value) {
      return scope(scope.with(key, new Scope.AnyOf(List.of(value))));
    }

    public Builder files(List<String> files) {
      this.files = List.copyOf(files);
      return this;
    }

    public Builder rows(List<Row> rows) {
      this.rows = StreamedRows.copyOf(rows);
      return this;
    }

    public Builder rows(Row... rows) {
      return rows(List.of(rows));
    }

    public Builder dryRun(boolean dryRun) {
      this.dryRun = dryRun;
      return this;
    }

    public Builder showDiff(boolean showDiff) {
      this.showDiff = showDiff;
      return this;
    }

    public Builder tables(List<String> tables) {
      this.tables = List.copyOf(tables);
      return this;
    }

    public Builder all(boolean all) {
      this.all = all;
      return this;
    }

    public Builder allowEmpty(boolean allowEmpty) {
      this.allowEmpty = allowEmpty;
      return this;
    }

    public Builder maxRejects(int maxRejects) {
      this.maxRejects = maxRejects;
      return this;
    }

    public Builder expect(Expect expect) {
      this.expect = expect;
      return this;
    }

    public Builder actor(String actor) {
      this.actor = actor;
      return this;
    }

    public Builder reason(String reason) {
      this.reason = reason;
      return this;
    }

    public Builder point(String point) {
      this.point = point;
      return this;
    }

    public Builder ifUnchangedSince(String token) {
      ifUnchangedSince = token;
      return this;
    }

    public Builder watch(String watch) {
      this.watch = watch;
      return this;
    }

    public Command build() {
      Builder copy = new Builder(operation, topics);
      copy.id = id;
      copy.scope = scope;
      copy.files = files;
      copy.rows = rows;
      copy.dryRun = dryRun;
      copy.showDiff = showDiff;
      copy.tables = tables;
      copy.all = all;
      copy.allowEmpty = allowEmpty;
      copy.maxRejects = maxRejects;
      copy.expect = expect;
      copy.actor = actor;
      copy.reason = reason;
      copy.point = point;
      copy.ifUnchangedSince = ifUnchangedSince;
      copy.watch = watch;
      return new Command(copy);
    }
  }
}
