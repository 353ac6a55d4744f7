package dev.loadline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.connectors.client.LoadlineClient;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Loadline as users run it: {@code loadline run} in a process of its own, with the embedded broker,
 * and commands sent through Kafka. Earlier days stay in its store.
 */
final class LoadlineContender implements Contender {

  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final String DATASET =
      """
      name: bench
      http: {port: 0}
      tables:
        Trades:
          columns:
            AsOfDate: date
            TradeId: string
            Book: string
            Counterparty: string
            Currency: string
            Notional: decimal(18,2)
            Pv: double
            Quantity: int
          key: [AsOfDate, TradeId]
          partitionBy: AsOfDate
        Availability:
          columns: {AsOfDate: date}
          key: [AsOfDate]
          partitionBy: AsOfDate
        BookTotals:
          columns: {AsOfDate: date, Book: string, Trades: long, Notional: "decimal(38,2)"}
          key: [AsOfDate, Book]
          partitionBy: AsOfDate
      topics:
        trades:
          csv: {path: "data/{AsOfDate}/trades.csv"}
          table: Trades
      triggers:
        availability:
          distinct: {from: Trades, into: Availability}
        bookTotals:
          sql: |
            SELECT AsOfDate, Book, count(*) AS Trades, sum(Notional) AS Notional
            FROM Trades GROUP BY AsOfDate, Book
          into: BookTotals
      """;

  private final Path launcher;
  private final Path folder;
  private final Process node;
  private final URI url;
  private final LoadlineClient client;

  /** Starts a node in the folder, whose {@code data} holds the files. */
  LoadlineContender(Path launcher, Path folder) throws IOException, InterruptedException {
    this.launcher = launcher;
    this.folder = folder;
    Files.writeString(folder.resolve("loadline.yaml"), DATASET);
    node = program("run").redirectError(folder.resolve("node.log").toFile()).start();
    try {
      url = awaitUrl();
      client =
          LoadlineClient.connect(
              "bench", get("/v1/segments").required("bootstrapServers").asText());
    } catch (IOException | InterruptedException | RuntimeException e) {
      node.destroyForcibly();
      throw e;
    }
  }

  @Override
  public String name() {
    return "Loadline";
  }

  @Override
  public void prepare() {}

  @Override
  public long load(LocalDate day, Path file) throws IOException {
    Outcome outcome = client.run(Command.load("trades").scope("AsOfDate", day).build(), PATIENCE);
    if (outcome.status() != Outcome.Status.OK) {
      throw new IllegalStateException("The load failed: " + outcome.errors());
    }
    return get("/v1/tables/Trades/rows?count&where=AsOfDate=" + day).required("count").asLong();
  }

  @Override
  public Holdings holdings(LocalDate day) throws IOException {
    return new Holdings(
        digest("Trades", day), digest("Availability", day), digest("BookTotals", day));
  }

  @Override
  public void close() {
    client.close();
    node.destroy();
    node.onExit().join();
  }

  private Holdings.Digest digest(String table, LocalDate day) throws IOException {
    Process query =
        program("query", table, "--where", "AsOfDate=" + day, "--format", "csv")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Holdings.Digest digest = Holdings.Digest.EMPTY;
    try (BufferedReader rows = query.inputReader(UTF_8)) {
      // The header is skipped, and no generated cell needs quotes.
      for (String row : (Iterable<String>) rows.lines().skip(1)::iterator) {
        digest = digest.with(List.of(row.split(",", -1)));
      }
    }
    return digest;
  }

  private URI awaitUrl() throws IOException, InterruptedException {
    for (long waited = 0; waited < PATIENCE.toMillis(); waited += 100) {
      Optional<NodeFile> advertised = NodeFile.read(folder.resolve(".loadline"));
      if (advertised.isPresent()) {
        return advertised.get().url();
      }
      if (node.waitFor(100, TimeUnit.MILLISECONDS)) {
        break;
      }
    }
    throw new IOException(
        "The node did not start: " + Files.readString(folder.resolve("node.log")));
  }

  private JsonNode get(String target) throws IOException {
    try (var body = url.resolve(target).toURL().openStream()) {
      return new ObjectMapper().readTree(body);
    }
  }

  private ProcessBuilder program(String... arguments) {
    List<String> command = new ArrayList<>(List.of(launcher.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("LOADLINE_BUILD", "never");
    return builder;
  }
}
