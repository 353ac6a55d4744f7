package dev.loadline.bench.contender;

import dev.loadline.bench.data.DayFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** A PostgreSQL server of the benchmark's own, on a free loopback port. */
public final class PostgresContender implements SqlLoader.Database {

  public static final String NAME = "PostgreSQL COPY";

  /** PostgreSQL refuses to run as root, so root runs it as this user. */
  private static final String UNPRIVILEGED = "nobody";

  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
  private static final List<String> TUNING =
      List.of(
          "shared_buffers=1GB",
          "work_mem=256MB",
          "wal_buffers=64MB",
          "wal_level=minimal",
          "max_wal_senders=0",
          "max_wal_size=16GB",
          "checkpoint_timeout=1h",
          "autovacuum=off",
          "jit=off",
          "fsync=on",
          "synchronous_commit=on");

  private final Path programs;
  private final Path folder;
  private final String password = UUID.randomUUID().toString();
  private final int port;
  private final Process server;

  public PostgresContender(Path programs, Path folder) throws Exception {
    this.programs = programs;
    this.folder = folder;
    initialize();
    port = Programs.freePort();
    ProcessBuilder postgres =
        program("postgres", "-D", "data", "-h", "127.0.0.1", "-p", "" + port, "-k", "");
    TUNING.forEach(setting -> postgres.command().add("--" + setting));
    Path log = folder.resolve("server.log");
    server = postgres.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      Programs.awaitReady(server, log, this::isReady);
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  /** The folder of the server's programs: on the PATH, or where Debian puts each version. */
  public static Optional<Path> installed() {
    Stream<Path> onPath =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(Path::of);
    Stream<Path> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"))
            .sorted(Comparator.reverseOrder());
    return Stream.concat(onPath, debian).filter(PostgresContender::hasServer).findFirst();
  }

  public static boolean hasServer(Path programs) {
    return Stream.of("initdb", "postgres").map(programs::resolve).allMatch(Files::isExecutable);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String settings() throws SQLException {
    try (Connection connection = connect()) {
      return "%s on loopback; COPY FROM STDIN into empty, logged tables with primary keys, after a checkpoint; locale C; %s"
          .formatted(
              connection.getMetaData().getDatabaseProductVersion(), String.join(", ", TUNING));
    }
  }

  @Override
  public boolean hasKeys() {
    return true;
  }

  @Override
  public Connection openEmpty() throws SQLException {
    Connection connection = connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
      statement.execute("CHECKPOINT");
    }
    return connection;
  }

  @Override
  public void copy(Connection connection, DayFile file) throws IOException, SQLException {
    CopyIn copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + file.trades().name() + " FROM STDIN (FORMAT csv, HEADER)");
    byte[] bytes = new byte[1 << 16];
    try (InputStream rows = Files.newInputStream(file.path())) {
      for (int length = rows.read(bytes); length > 0; length = rows.read(bytes)) {
        // PostgreSQL's arrays are in braces, and no other cell has brackets.
        for (int i = 0; i < length; i++) {
          if (bytes[i] == '[' || bytes[i] == ']') {
            bytes[i] = (byte) (bytes[i] == '[' ? '{' : '}');
          }
        }
        copy.writeToCopy(bytes, 0, length);
      }
    }
    copy.endCopy();
  }

  /**
   * Does the work that would otherwise fall to the first readers of new rows. It waits for open
   * transactions.
   */
  public void settle() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("VACUUM (FREEZE, ANALYZE)");
      statement.execute("CHECKPOINT");
    }
  }

  /** With the login. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=bench&password=%s"
        .formatted(port, password);
  }

  /** The server ends once its connections have been closed. */
  @Override
  public void close() {
    server.destroy();
    server.onExit().join();
  }

  private void initialize() throws IOException {
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    if (ROOT) {
      var users = folder.getFileSystem().getUserPrincipalLookupService();
      for (Path path : List.of(folder, passwordFile)) {
        Files.setOwner(path, users.lookupPrincipalByName(UNPRIVILEGED));
      }
    }
    Programs.run(
        program(
            "initdb",
            "--pgdata=data",
            "--username=bench",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync"));
    Files.delete(passwordFile);
  }

  /** The last line of the server's lock file is its state. */
  private boolean isReady() throws IOException {
    Path lock = folder.resolve("data/postmaster.pid");
    return Files.exists(lock) && Files.readString(lock).strip().endsWith("ready");
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(url());
  }

  private ProcessBuilder program(String name, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(
          List.of("setpriv", "--reuid=" + UNPRIVILEGED, "--regid=65534", "--clear-groups"));
    }
    command.add(programs.resolve(name).toAbsolutePath().toString());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(folder.toFile());
  }
}
