package dev.loadline.it.watch;

import static dev.loadline.it.fixture.PlainKafka.closely;
import static dev.loadline.it.fixture.PlainKafka.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The built program watches real folders. */
@Timeout(400)
@ExtendWith(SharedBroker.Resolver.class)
class WatchIT {
  private static final String MON = "data/2026-01-05/";
  private static final String DATASET =
      """
      name: ${NAME}
      segments: ${SEGMENTS:1}
      kafka: {bootstrap.servers: "${KAFKA}", session.timeout.ms: 6000}
      tables:
        Trades: {columns: {Day: date, Id: string, Qty: int}, key: [Day, Id], partitionBy: Day}
      topics:
        trades: {csv: {path: "data/{Day}/*.csv"}, table: Trades}
      watches:
        landing:
          topics: [trades]
          operation: LOAD
          waitAfterLastChange: ${QUIET:0s}
      """;

  @TempDir Path folder;
  private Program program;

  @BeforeEach
  void writeDataset(SharedBroker broker) throws IOException {
    program =
        Program.in(folder)
            .with("NAME", broker.newDatasetName())
            .with("KAFKA", broker.bootstrapServers());
    program.write("loadline.yaml", DATASET);
    Files.createDirectories(folder.resolve(MON));
  }

  @Test
  void aSlowWriterIsWaitedForAndWhatComesWhileTheNodeIsStoppedIsLoaded() throws IOException {
    Path slow = folder.resolve(MON + "slow.csv");
    try (NodeProcess node = program.with("QUIET", "1h").startNode()) {
      Files.createFile(slow);
      Instant firesAt = awaitFiringAfter(node, Instant.EPOCH);
      for (String part : List.of("Id,Qty\na,1", "0\nb,", "20\n")) {
        Files.writeString(slow, part, APPEND);
        firesAt = awaitFiringAfter(node, firesAt);
      }
      assertThat(program.run("status").out())
          .contains("Watch landing: WATCHING, 1 file pending.")
          .containsPattern(
              "Day=2026-01-05: WAITING, 1 file since \\S+, fires at \\S+ The files have not been quiet");
      assertThat(node.get("/metrics").body())
          .containsPattern("loadline_watch_pending_files\\{.*watch=\"landing\".*} 1.0")
          .containsPattern("loadline_watch_oldest_pending_seconds\\{.*} (?!0.0\\n)");
      assertThat(history(node)).isEmpty();
      node.process().terminate();
    }
    program.write(MON + "late.csv", "Id,Qty\nc,3\n");
    try (NodeProcess node = program.startNode()) {
      awaitRows(node, "a 10", "b 20", "c 3");
    }
  }

  @Test
  void renamesOverwritesPausesAndAMissingFolder() throws IOException {
    try (NodeProcess node = program.startNode()) {
      Path file = deliver(MON + "a.csv", "a,1");
      awaitRows(node, "a 1");

      assertThat(program.run("pause", "landing").out()).startsWith("OK  PAUSE landing");
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, "Id,Qty\na,2\n"), time);
      eventually()
          .until(
              () ->
                  node.get("/v1/watches").json().at("/watches/1/state").asText().equals("PAUSED"));
      assertThat(node.rows("Trades", "Id", "Qty")).containsExactly("a 1");
      assertThat(program.run("resume", "landing").status()).isZero();
      awaitRows(node, "a 2");

      Files.move(folder.resolve("data"), folder.resolve("away"));
      assertThat(
              eventually()
                  .until(() -> node.get("/health/ready"), health -> health.status() == 503)
                  .body())
          .contains("Watch landing", "is missing");
      assertThat(node.get("/metrics").body()).containsPattern("loadline_watch_faulty\\{.*} 1.0");
      Files.move(folder.resolve("away"), folder.resolve("data"));
      eventually().until(() -> node.get("/health/ready").status() == 200);
      deliver(MON + "b.csv", "b,1");
      awaitRows(node, "a 2", "b 1");
      assertThat(rowsWritten(node)).isEqualTo(3);
    }
  }

  @Test
  void twentyThousandFilesAtOnceAreEachLoadedOnce() throws IOException {
    Path batch = writeMany("batch", 20_000);
    try (NodeProcess node = program.startNode()) {
      try (Stream<Path> files = Files.list(batch)) {
        for (Path file : files.toList()) {
          Files.move(file, folder.resolve(MON).resolve(file.getFileName()));
        }
      }
      awaitCount(node, 20_000);
      assertThat(rowsWritten(node)).isEqualTo(20_000);
    }
  }

  @Test
  void killsAroundTheArchiveStepLoseAndRepeatNothing() throws IOException {
    program.write("loadline.yaml", DATASET + "    archive: archive\n");
    Path kept = folder.resolve("archive/" + MON);
    writeMany(MON, 3000);
    try (NodeProcess node = program.startNode()) {
      closely()
          .until(() -> Files.exists(kept) || node.get("/v1/watches").body().contains("LOADING"));
    }
    try (NodeProcess node = program.startNode()) {
      closely().until(() -> Files.exists(kept) && count(kept) > 0);
    }
    try (NodeProcess node = program.startNode()) {
      eventually().until(() -> count(folder.resolve(MON)) == 0);
      assertThat(count(kept)).isEqualTo(3000);
      assertThat(rowsWritten(node)).isEqualTo(3000);

      String replace =
          "{\"operation\":\"REPLACE\",\"topics\":[\"trades\"],\"scope\":{\"Day\":\"2026-01-05\"}}";
      assertThat(
              node.post("/v1/commands?wait=2m", replace)
                  .json()
                  .at("/tables/Trades/written")
                  .asInt())
          .isEqualTo(3000);
    }
  }

  @Test
  void twoNodesLoadEachFileOnceAndOneTakesOverFromTheOther() throws IOException {
    Program shared = program.with("SEGMENTS", "2");
    try (NodeProcess first = shared.startNode("--data-dir", ".first");
        NodeProcess second = shared.startNode("--data-dir", ".second")) {
      eventually()
          .ignoreExceptions()
          .until(
              () ->
                  first.get("/v1/segments").json().findValues("owner").stream()
                          .filter(JsonNode::isObject)
                          .distinct()
                          .count()
                      == 2);
      deliverForBothSegments("a");
      awaitCount(first, 2);
      second.process().terminate();
      deliverForBothSegments("b");
      awaitCount(first, 4);
      assertThat(rowsWritten(first)).isEqualTo(4);
      assertThat(history(first)).extracting(one -> one.get("segment").asInt()).contains(0, 1);
    }
  }

  private void deliverForBothSegments(String id) throws IOException {
    deliver(MON + id + ".csv", id + ",1");
    deliver("data/2026-01-06/" + id + ".csv", id + ",1");
  }

  private Path deliver(String name, String row) throws IOException {
    return Files.move(
        program.write(name + ".part", "Id,Qty\n" + row + "\n"), folder.resolve(name), ATOMIC_MOVE);
  }

  private Path writeMany(String name, int files) throws IOException {
    Path batch = Files.createDirectories(folder.resolve(name));
    for (int i = 0; i < files; i++) {
      Files.writeString(batch.resolve(i + ".csv"), "Id,Qty\n" + i + ",1\n");
    }
    return batch;
  }

  private static long count(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.count();
    }
  }

  private static Instant awaitFiringAfter(NodeProcess node, Instant earlier) {
    return eventually()
        .until(
            () -> {
              JsonNode time = node.get("/v1/watches").json().at("/watches/0/firesAt");
              return time.isTextual() ? Instant.parse(time.asText()) : Instant.EPOCH;
            },
            earlier::isBefore);
  }

  private static void awaitRows(NodeProcess node, String... rows) {
    eventually()
        .untilAsserted(() -> assertThat(node.rows("Trades", "Id", "Qty")).containsExactly(rows));
  }

  private static void awaitCount(NodeProcess node, int rows) {
    eventually()
        .atMost(Duration.ofMinutes(5))
        .until(() -> node.get("/v1/tables/Trades/rows?count").json().path("count").asInt() == rows);
  }

  private static List<JsonNode> history(NodeProcess node) {
    return node.get("/v1/history?limit=1000").json().required("history").valueStream().toList();
  }

  /** Each file has one row, so this counts the files that were loaded. */
  private static int rowsWritten(NodeProcess node) {
    return history(node).stream()
        .filter(outcome -> !outcome.get("duplicate").asBoolean())
        .mapToInt(outcome -> outcome.at("/tables/Trades/written").asInt())
        .sum();
  }
}
