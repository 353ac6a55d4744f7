package dev.loadline.processor.internal.watch.ledger;

import static dev.loadline.store.ColumnType.BOOLEAN;
import static dev.loadline.store.ColumnType.INSTANT;
import static dev.loadline.store.ColumnType.LONG;
import static dev.loadline.store.ColumnType.STRING;

import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one watch has done in one segment. It lies in hidden tables, which only {@code LedgerEdit}
 * writes, and which stay when the dataset no longer has a watch.
 */
public record Ledger(Tables tables, String watch) {
  private static final String PREFIX = "#hidden watch ";

  public static final Table WATCHES =
      Table.named(PREFIX + "states")
          .column("Watch", STRING)
          .column("Started", BOOLEAN)
          .column("Archiving", BOOLEAN)
          .column("Paused", BOOLEAN)
          .column("Resumes", LONG)
          .key("Watch")
          .build();
  public static final Table SCOPES =
      Table.named(PREFIX + "scopes")
          .column("Watch", STRING)
          .column("Scope", STRING)
          .column("Version", LONG)
          .column("Ended", INSTANT)
          .key("Watch", "Scope")
          .build();
  public static final Table FILES =
      Table.named(PREFIX + "files")
          .column("Watch", STRING)
          .column("Scope", STRING)
          .column("Topic", STRING)
          .column("File", STRING)
          .column("Size", LONG)
          .column("Modified", LONG)
          .column("Changed", LONG)
          .column("Inode", LONG)
          .column("Checksum", STRING)
          .column("Loaded", BOOLEAN)
          .key("Watch", "Scope", "Topic", "File")
          .build();

  /**
   * The scope of each topic's row in {@link #FILES} for its folder. The row has no file's name, the
   * folder's inode, and its mount point in place of a checksum.
   */
  public static final WatchScope FOLDERS = new WatchScope(Scope.EMPTY, "/", 0);

  public static final List<Table> TABLES = List.of(WATCHES, SCOPES, FILES);

  /**
   * The watch as a whole.
   *
   * @param started whether it is settled which files were there before it
   * @param archiving whether files may have gone to its archive
   */
  public record State(boolean started, boolean archiving, boolean paused, long resumes) {
    public static final State NEW = new State(false, false, false, 0);
  }

  /** How many operations have committed for a scope, and when the last one ended. */
  public record Version(long number, Instant ended) {
    public static final Version NONE = new Version(0, Instant.EPOCH);
  }

  /**
   * A file as it was last read. One that is not {@code loaded} was there before the watch, or only
   * someone else's command has read it.
   */
  public record Entry(FileStamp stamp, String checksum, boolean loaded) {
    /** No file has this stamp, so the watch still loads the file. */
    public static final Entry BY_HAND = new Entry(new FileStamp(-1, 0, 0, 0), "", false);

    public boolean fitsSizeOf(FileStamp other) {
      return equals(BY_HAND) || stamp.size() == other.size();
    }
  }

  /** An entry with its place. */
  public record File(String scopeKey, String name, Entry entry) {
    /** Comes before all files. */
    public static final File START = new File("", "", Entry.BY_HAND);
  }

  public static boolean holds(String table) {
    return table.startsWith(PREFIX);
  }

  public State state() {
    return tables
        .find(WATCHES.name(), watch)
        .map(
            row ->
                new State(
                    row.getBoolean("Started"),
                    row.getBoolean("Archiving"),
                    row.getBoolean("Paused"),
                    row.getLong("Resumes")))
        .orElse(State.NEW);
  }

  public Version version(WatchScope scope) {
    return tables
        .find(SCOPES.name(), watch, scope.key())
        .map(row -> new Version(row.getLong("Version"), row.getInstant("Ended")))
        .orElse(Version.NONE);
  }

  public Optional<Entry> entry(WatchScope scope, String topic, String file) {
    return tables.find(FILES.name(), watch, scope.key(), topic, file).map(Ledger::entryOf);
  }

  /** The topic's files of all scopes, in the order of their keys. */
  public Stream<File> filesAfter(String topic, File last) {
    Query all = rows().where("Topic", topic);
    Query restOfScope =
        all.where("Scope", last.scopeKey()).where(Condition.greaterThan("File", last.name()));
    Query laterScopes = all.where(Condition.greaterThan("Scope", last.scopeKey()));
    return Stream.concat(restOfScope.stream(), laterScopes.stream())
        .map(row -> new File(row.getString("Scope"), row.getString("File"), entryOf(row)))
        .filter(file -> !file.scopeKey().equals(FOLDERS.key()));
  }

  public Stream<String> files(WatchScope scope, String topic) {
    return rows().where("Scope", scope.key()).where("Topic", topic).stream()
        .map(row -> row.getString("File"));
  }

  public List<String> scopeKeys() {
    return rows().distinct("Scope").stream().map(row -> row.getString("Scope")).toList();
  }

  /** The folder that the topic's files were last loaded from. */
  public Optional<FolderStamp> folder(String topic) {
    return entry(FOLDERS, topic, "").map(row -> new FolderStamp(row.checksum, row.stamp.inode()));
  }

  private Query rows() {
    return tables.query(FILES.name()).where("Watch", watch);
  }

  private static Entry entryOf(Row row) {
    FileStamp stamp =
        new FileStamp(
            row.getLong("Size"),
            row.getLong("Modified"),
            row.getLong("Changed"),
            row.getLong("Inode"));
    return new Entry(stamp, row.getString("Checksum"), row.getBoolean("Loaded"));
  }
}
