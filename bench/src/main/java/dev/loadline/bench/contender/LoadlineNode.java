package dev.loadline.bench.contender;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.DigestBuilder;
import dev.loadline.bench.data.Holdings;
import dev.loadline.bench.data.JsonRows;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.connectors.client.LoadlineClient;
import dev.loadline.connectors.internal.kafka.ClientFile;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Loadline as users run it: a process of its own, commands through Kafka, and reads over HTTP. */
public final class LoadlineNode implements DayLoader, CommandContender {

  private static final ObjectMapper JSON = new ObjectMapper();

  private final String name;
  private final DatasetText dataset;
  private final BenchmarkNodeProcess process;
  private @Nullable LoadlineClient client;

  public LoadlineNode(String name, DatasetText dataset, BenchmarkNodeProcess process)
      throws IOException {
    this.name = name;
    this.dataset = dataset;
    this.process = process;
    dataset.writeIn(process.folder());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String settings() {
    return process.launcher()
        + " run in its own process, on the embedded broker, which flushes every message; JVM options: "
        + (process.javaOptions().isBlank() ? "none" : process.javaOptions());
  }

  public BenchmarkNodeProcess process() {
    return process;
  }

  /** Returns when the node is ready and has served a read. */
  public void start() throws Exception {
    process.start(name);
    get("/v1/tables/Trades/rows?limit=1");
  }

  /** Connects now, so that no timed command has to. */
  public LoadlineClient connect() throws IOException {
    if (client == null) {
      client = LoadlineClient.connect(DatasetText.NAME, clientProperties());
    }
    return client;
  }

  public void stop() throws IOException {
    disconnect();
    process.end(false);
  }

  public void kill() throws IOException {
    disconnect();
    process.end(true);
  }

  /** Returns when the rows can be read: a read waits for a commit that is not yet in the store. */
  @Override
  public void run(List<Command> commands) throws Exception {
    awaitOutcomes(commands);
    get("/v1/tables/Availability/rows?limit=1");
  }

  private void awaitOutcomes(List<Command> commands) throws Exception {
    List<CompletableFuture<Outcome>> outcomes = commands.stream().map(connect()::send).toList();
    for (CompletableFuture<Outcome> outcome : outcomes) {
      requireSuccess(outcome.get(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }
  }

  @Override
  public void prepare(DayFile file) throws Exception {
    unload(file);
  }

  @Override
  public long load(DayFile file) throws Exception {
    return runAndCount(dataset.reading(Command::load, file), file);
  }

  @Override
  public long replace(DayFile file) throws Exception {
    return runAndCount(dataset.reading(Command::replace, file), file);
  }

  @Override
  public long unload(DayFile file) throws Exception {
    return runAndCount(dataset.command(Command::unload, file).build(), file);
  }

  /** The first row of a query's answer. {@code options} are the route's parameters. */
  public JsonNode firstRow(String sql, String options) throws IOException {
    try (InputStream body = process.post("/v1/sql?" + options, sql)) {
      return JSON.readTree(body).required("rows").required(0);
    }
  }

  /** The trades of all days. */
  public long count() throws IOException {
    return get("/v1/tables/Trades/rows?count").required("count").asLong();
  }

  @Override
  public Holdings holdings(DayFile file) throws Exception {
    return Holdings.read(file.tables(), table -> digest(table, file.day()));
  }

  @Override
  public void close() throws IOException {
    kill();
  }

  static void requireSuccess(Outcome outcome) {
    if (outcome.status() != Outcome.Status.OK) {
      throw new IllegalStateException("Loadline failed a command: " + outcome.errors());
    }
  }

  private long runAndCount(Command command, DayFile file) throws Exception {
    awaitOutcomes(List.of(command));
    String rows = "/v1/tables/" + file.trades().name() + "/rows";
    return get(rows + "?count&where=AsOfDate=" + file.day()).required("count").asLong();
  }

  /** A build whose broker asks for no login writes no file for its clients. */
  public Map<String, String> clientProperties() throws IOException {
    Path file = process.clientFile();
    return Files.exists(file)
        ? ClientFile.read(file)
        : Map.of("bootstrap.servers", get("/v1/segments").required("bootstrapServers").asText());
  }

  /** Reads every cell of one day of the table. */
  public Digest digest(ShapeTable table, LocalDate day) throws IOException {
    DigestBuilder digest = new DigestBuilder(table);
    String target = "/v1/tables/" + table.name() + "/rows?where=AsOfDate=" + day;
    try (JsonParser json = JSON.createParser(process.get(target))) {
      new JsonRows(table).read(json, "rows", digest::add);
    }
    return digest.build();
  }

  public JsonNode get(String target) throws IOException {
    try (InputStream body = process.get(target)) {
      return JSON.readTree(body);
    }
  }

  private void disconnect() throws IOException {
    if (client != null) {
      client.close();
      client = null;
    }
  }
}
