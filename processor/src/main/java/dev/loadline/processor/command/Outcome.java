package dev.loadline.processor.command;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a command. Loadline makes these; later releases may add parts, so do not call the
 * constructors.
 *
 * @param duplicate whether this repeats the answer to an earlier command with the same id and body
 * @param parts how many segments answer the command
 * @param token the segment's token just after the command
 * @param position where the command stands on the stream, which tells its answer from any other
 * @param command what was asked; null if the record was no command
 * @param tables what the steps did to each table
 * @param diff for a dry run, the net change of each table
 * @param errors the cause of a failure first, then rejected rows
 * @param omitted what a published outcome leaves out to stay small; null if it is whole
 */
public record Outcome(
    String id,
    Status status,
    boolean duplicate,
    int segment,
    int parts,
    String token,
    String position,
    Instant time,
    @Nullable Request command,
    Map<String, TableCounts> tables,
    @Nullable Map<String, TableDiff> diff,
    List<SourceCounts> sources,
    List<Step> steps,
    List<LoadError> errors,
    @Nullable Omitted omitted) {

  /** How the operation ended, from best to worst. */
  public enum Status {
    OK,
    OK_WITH_REJECTS,
    FAILED
  }

  /** The command, less its rows, files and limits. */
  public record Request(
      OperationType operation,
      List<String> topics,
      Scope scope,
      boolean dryRun,
      @Nullable String actor,
      @Nullable String reason,
      @Nullable String point,
      @Nullable String watch) {}

  /**
   * Rows that the steps upserted and removed.
   *
   * @param notFound deletes by key that met no row
   */
  public record TableCounts(long written, long deleted, long notFound) {
    public TableCounts(long written, long deleted) {
      this(written, deleted, 0);
    }

    public TableCounts plus(TableCounts other) {
      return new TableCounts(
          written + other.written, deleted + other.deleted, notFound + other.notFound);
    }
  }

  /** Rows by how they ended the operation. Unchanged ones were written again as they were. */
  public record TableDiff(long inserted, long updated, long removed, long unchanged) {}

  /**
   * What became of one source's records: read = loaded + rejected + filtered + superseded.
   *
   * @param file null for a source that is no file
   * @param extraColumns the source's columns that nothing took
   * @param notes what the source assumed in order to read the file
   */
  public record SourceCounts(
      String topic,
      @Nullable String file,
      @Nullable String checksum,
      long read,
      long loaded,
      long rejected,
      long filtered,
      long superseded,
      List<String> extraColumns,
      List<String> notes) {}

  /**
   * One step of the operation. {@code kind} is {@code topic}, {@code trigger}, {@code seal} or
   * {@code unseal}.
   */
  public record Step(String kind, String name, long millis) {}

  /** How many sources and errors are left out. */
  public record Omitted(int sources, int errors) {}

  public boolean failed() {
    return status == Status.FAILED;
  }
}
