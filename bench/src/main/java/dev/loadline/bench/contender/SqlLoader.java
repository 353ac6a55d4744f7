package dev.loadline.bench.contender;

import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Desks;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.DigestBuilder;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.ShapeColumn;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.bench.data.TimedTrigger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The day's jobs in SQL. Each load has an empty database. */
public final class SqlLoader implements DayLoader {

  /** What differs between databases. */
  public interface Database extends Contender {

    boolean hasKeys();

    /** Connects to a database with no tables. The last connection has been closed. */
    Connection openEmpty() throws Exception;

    /** Adds the file's rows to its tables but the derived ones, in the connection's transaction. */
    void copy(Connection connection, DayFile file) throws Exception;

    /** Puts the file's trades in the place of its day's, in the connection's transaction. */
    default void replace(Connection connection, DayFile file) throws Exception {
      delete(connection, file.trades(), file.day());
      copy(connection, file);
    }

    /** What follows the type of a column of the key. */
    default String keyColumnOptions() {
      return "";
    }
  }

  private static final String OF_THE_DAY = " WHERE AsOfDate = ?";

  private final Database database;
  private final @Nullable TimedTrigger trigger;
  private @Nullable Connection connection;

  /** It closes the database. */
  public SqlLoader(Database database) {
    this(database, null);
  }

  /** A load derives the trigger's table, if there is one, in place of the totals by book. */
  public SqlLoader(Database database, @Nullable TimedTrigger trigger) {
    this.database = database;
    this.trigger = trigger;
  }

  @Override
  public String name() {
    return database.name();
  }

  @Override
  public String settings() throws Exception {
    return database.settings();
  }

  @Override
  public void prepare(DayFile file) throws Exception {
    disconnect();
    connection = database.openEmpty();
    try (Statement statement = connection.createStatement()) {
      List<ShapeTable> tables = new ArrayList<>(file.tables());
      if (trigger != null) {
        tables.addAll(List.of(Desks.BOOKS, trigger.table(file.edition().shape())));
      }
      for (ShapeTable table : tables) {
        String key = ", PRIMARY KEY (" + ShapeColumn.list(table.key(), ShapeColumn::name) + ")";
        statement.execute(
            "CREATE TABLE %s (%s%s)"
                .formatted(
                    table.name(),
                    ShapeColumn.list(table.columns(), column -> definition(table, column)),
                    database.hasKeys() ? key : ""));
      }
      if (trigger != null) {
        statement.execute(
            Desks.bookRows().stream()
                .map(book -> "('%s', '%s')".formatted(book.get("Book"), book.get("Desk")))
                .collect(Collectors.joining(", ", "INSERT INTO Books VALUES ", "")));
      }
    }
    connection.setAutoCommit(false);
  }

  @Override
  public long load(DayFile file) throws Exception {
    database.copy(connection(), file);
    return deriveAndCount(file);
  }

  /** Only the file's rows, with nothing derived. */
  public void copy(DayFile file) throws Exception {
    database.copy(connection(), file);
    connection().commit();
  }

  @Override
  public long replace(DayFile file) throws Exception {
    delete(connection(), file.pipeline().availability(), file.day());
    delete(connection(), file.pipeline().bookTotals(), file.day());
    database.replace(connection(), file);
    return deriveAndCount(file);
  }

  @Override
  public long unload(DayFile file) throws SQLException {
    for (ShapeTable table : file.tables()) {
      delete(connection(), table, file.day());
    }
    return commitAndCount(file);
  }

  @Override
  public Holdings holdings(DayFile file) throws Exception {
    return Holdings.read(file.tables(), table -> digest(table, file.day()));
  }

  @Override
  public void close() throws Exception {
    try (database) {
      disconnect();
    }
  }

  /** Ends the transaction that its last read began. */
  public void disconnect() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  private String definition(ShapeTable table, ShapeColumn column) {
    String options = table.key().contains(column) ? database.keyColumnOptions() : "";
    return column.name() + " " + column.type().sql() + options;
  }

  private long deriveAndCount(DayFile file) throws SQLException {
    String trades = file.trades().name() + OF_THE_DAY;
    update(
        connection(),
        "INSERT INTO %s SELECT DISTINCT AsOfDate FROM %s"
            .formatted(file.pipeline().availability().name(), trades),
        file.day());
    if (trigger != null) {
      Shape shape = file.edition().shape();
      try (Statement statement = connection().createStatement()) {
        statement.execute("INSERT INTO " + trigger.table(shape).name() + " " + trigger.sql(shape));
      }
      return commitAndCount(file);
    }
    update(
        connection(),
        "INSERT INTO %s SELECT AsOfDate, Book, count(*), sum(Notional) FROM %s GROUP BY AsOfDate, Book"
            .formatted(file.pipeline().bookTotals().name(), trades),
        file.day());
    return commitAndCount(file);
  }

  private long commitAndCount(DayFile file) throws SQLException {
    connection().commit();
    try (PreparedStatement count =
            prepared("SELECT count(*) FROM " + file.trades().name() + OF_THE_DAY, file.day());
        ResultSet result = count.executeQuery()) {
      result.next();
      return result.getLong(1);
    }
  }

  /** Reads every cell of one day of the table. */
  public Digest digest(ShapeTable table, LocalDate day) throws SQLException {
    try (PreparedStatement select = prepared("SELECT * FROM " + table.name() + OF_THE_DAY, day)) {
      select.setFetchSize(10_000);
      return digest(table, select.executeQuery());
    }
  }

  static Digest digest(ShapeTable table, ResultSet rows) throws SQLException {
    DigestBuilder digest = new DigestBuilder(table);
    while (rows.next()) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int column = 1; column <= table.columns().size(); column++) {
        cells.add(rows.getString(column));
      }
      digest.add(cells);
    }
    return digest.build();
  }

  private static void delete(Connection connection, ShapeTable table, LocalDate day)
      throws SQLException {
    update(connection, "DELETE FROM " + table.name() + OF_THE_DAY, day);
  }

  private static void update(Connection connection, String sql, LocalDate day) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setObject(1, day);
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepared(String sql, LocalDate day) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    statement.setObject(1, day);
    return statement;
  }

  private Connection connection() {
    return Objects.requireNonNull(connection, "prepare comes first");
  }
}
