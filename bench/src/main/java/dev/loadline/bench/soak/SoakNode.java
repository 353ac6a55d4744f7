package dev.loadline.bench.soak;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.app.internal.protocol.SecretFile;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A {@code loadline run}, and the ways to read from it. */
final class SoakNode extends ServerProcess {

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * The classes of SQLSTATE for a lost connection, a lost transaction, and a server that cannot
   * serve.
   */
  private static final String UNAVAILABLE = "(08|40|5.)...";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI url;
  private final int postgresPort;
  private final BearerToken token;

  /** Adds the data folder and the ports to the program's arguments. */
  SoakNode(
      String name, ProcessBuilder run, Path dataDir, int httpPort, int postgresPort, Path log) {
    super(name, run, dataDir, log);
    this.postgresPort = postgresPort;
    token = SecretFile.tokenIn(dataDir);
    url = URI.create("http://127.0.0.1:" + httpPort);
    run.command()
        .addAll(
            List.of(
                "--data-dir=" + dataDir,
                "--http-port=" + httpPort,
                "--postgres-port=" + postgresPort));
  }

  @Override
  boolean isReady() throws InterruptedException {
    return health().filter(answer -> answer.statusCode() == 200).isPresent();
  }

  @Override
  int statusOfStop() {
    return 0;
  }

  URI url() {
    return url;
  }

  /** Empty while it does not answer. */
  Optional<HttpResponse<String>> health() throws InterruptedException {
    return call(request("/health/ready"));
  }

  String metrics() throws InterruptedException {
    return call(request("/metrics"))
        .orElseThrow(() -> new Violation("No metrics came from " + this + ". " + lastWords()))
        .body();
  }

  /** Empty if it is away, says that it cannot serve now, or breaks off. */
  Optional<JsonNode> ask(String target, String body) throws InterruptedException {
    var request = request(target);
    HttpResponse<String> answer =
        call(request.POST(HttpRequest.BodyPublishers.ofString(body))).orElse(null);
    if (answer == null || answer.statusCode() == 503) {
      return Optional.empty();
    }
    Violation.require(answer.statusCode() == 200, "A read on %s got %s", this, answer.body());
    try {
      return Optional.of(JSON.readTree(answer.body()));
    } catch (JsonProcessingException unfinished) {
      return Optional.empty();
    }
  }

  /** The same through PostgreSQL's protocol, for several queries in one transaction. */
  Optional<JsonNode> askInOneTransaction(List<String> queries) {
    String database = "jdbc:postgresql://127.0.0.1:" + postgresPort + "/soak?socketTimeout=60";
    ObjectNode answer = JSON.createObjectNode();
    ArrayNode rows = answer.putArray("rows");
    try (Connection connection = DriverManager.getConnection(database, "soak", token.reveal());
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (String query : queries) {
        try (ResultSet result = statement.executeQuery(query)) {
          while (result.next()) {
            ObjectNode row = rows.addObject();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
              row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
            }
          }
        }
      }
      return Optional.of(answer);
    } catch (SQLException e) {
      Violation.require(
          String.valueOf(e.getSQLState()).matches(UNAVAILABLE),
          "A read on %s got %s, %s",
          this,
          e.getSQLState(),
          e);
      return Optional.empty();
    }
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(url.resolve(target))
        .header("Authorization", token.authorization());
  }

  private static Optional<HttpResponse<String>> call(HttpRequest.Builder request)
      throws InterruptedException {
    request.timeout(Duration.ofMinutes(1));
    try {
      return Optional.of(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    } catch (IOException away) {
      return Optional.empty();
    }
  }
}
