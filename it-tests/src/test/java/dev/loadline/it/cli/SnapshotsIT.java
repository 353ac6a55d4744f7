package dev.loadline.it.cli;

import static dev.loadline.it.fixture.PlainKafka.closely;
import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StagedWrite;
import dev.loadline.store.internal.rocks.Store;
import dev.loadline.store.internal.rocks.StoreLimits;
import dev.loadline.store.internal.rocks.Stores;
import dev.loadline.store.internal.transaction.StoreTransaction;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotsIT {

  private static final int MIB = 1 << 20;
  private static final int SALES = 12_000;
  private static final String DATASET =
      """
      name: shop
      tables:
        Sales:
          columns: {Day: date, Item: string, Amount: "decimal(18,2)", Note: string}
          key: [Day, Item]
          partitionBy: Day
        Totals:
          columns: {Day: date, Amount: "decimal(38,2)"}
          key: [Day]
          partitionBy: Day
      topics:
        sales:
          csv: {path: "data/{Day}/*.csv"}
          table: Sales
      triggers:
        totals:
          sql: SELECT Day, sum(Amount) AS Amount FROM Sales GROUP BY Day
          into: Totals
      """;

  @TempDir Path folder;

  @Test
  void diskUseStaysBoundedAndANodeKilledInASnapshotStartsAgainWithoutItsStore() throws IOException {
    Program program = Program.in(folder);
    program.write("loadline.yaml", DATASET + "snapshots: {folder: snapshots, every: 1s, keep: 1}");
    program.write("data/2026-01-01/a.csv", bulkySales());
    try (NodeProcess node = program.startNode()) {
      for (int round = 0; round < 4; round++) {
        load(node, "2026-01-01");
      }
      // Each load put more than 16 MiB in the journal, of which Kafka keeps its last file.
      eventually()
          .until(() -> bytesIn(folder.resolve(".loadline/kafka"), "shop.journal") < 33 * MIB);
      eventually()
          .until(
              () ->
                  node.get("/v1/snapshots").json().at("/snapshots/0/token").asText().equals("0:4"));
      assertThat(node.get("/metrics").body()).containsPattern("loadline_snapshot_faults\\{.*} 0");

      program.write("data/2026-01-02/a.csv", "Item,Amount,Note\ntea,2.50,\n");
      closely()
          .untilAsserted(
              () -> {
                load(node, "2026-01-02");
                assertThat(drafts()).isNotEmpty();
              });
    }
    DurableFiles.delete(folder.resolve(".loadline/store"));
    DurableFiles.delete(folder.resolve("data"));

    try (NodeProcess node = program.startNode()) {
      assertThat(node.process().err()).contains("Segment 0 starts from its snapshot at token");
      assertThat(node.rows("Totals", "Day", "Amount"))
          .containsExactly("2026-01-01 12000.0", "2026-01-02 2.5");
      Call.Result taken = program.run("snapshot", "--format", "csv");
      assertThat(taken.status()).as(taken.err()).isZero();
      assertThat(taken.lines())
          .hasSize(2)
          .startsWith("segment,token,taken,bytes,writtenBytes,folder");
      assertThat(DurableFiles.list(repository())).hasSize(1);
      Call.Result verified = program.run("verify");
      assertThat(verified.out())
          .contains("checked 12003 rows", "1 trigger and 1 snapshot.", "Nothing differs.");
      assertThat(verified.status()).isZero();
    }

    DurableFiles.delete(folder.resolve(".loadline"));
    Call.Result lost = program.run("run", "--http-port", "0");
    assertThat(lost.status()).isEqualTo(2);
    assertThat(lost.err())
        .contains("their journal is missing", "restore it from a backup in place of");
  }

  @Test
  void verifyNamesAPlantedRowAndEndsWithStatusOne() {
    Program program = Program.in(folder);
    program.write("loadline.yaml", DATASET);
    program.write("data/2026-01-01/a.csv", "Item,Amount,Note\ntea,2.50,\njam,1.00,\n");
    assertThat(program.run("load", "sales", "--all").status()).isZero();
    plantTotal(Row.of("Day", LocalDate.of(2026, 1, 1), "Amount", new BigDecimal("3.51")));

    try (NodeProcess node = program.startNode()) {
      Call.Result verified = program.run("verify");
      assertThat(verified.status()).isOne();
      assertThat(verified.lines())
          .containsSequence(
              "  Table Totals, partition Day=2026-01-01, differs from the journal in 1 row.",
              "    Day=2026-01-01 has Amount 3.51, not 3.50",
              "  Table Totals, partition Day=2026-01-01, differs from a recompute of trigger totals in 1 row.",
              "    Day=2026-01-01 has Amount 3.51, not 3.50",
              "Found 2 problems. Nothing was changed.");
      assertThat(program.run("verify", "--format", "csv").lines().get(2))
          .startsWith("0,trigger,Totals,2026-01-01,1,");

      NodeProcess.Response refusal = node.post("/v1/snapshots", "");
      assertThat(refusal.status()).isEqualTo(400);
      assertThat(refusal.json().required("detail").asText())
          .isEqualTo(
              "Dataset shop has no folder for snapshots. Name one in its file, as in snapshots: {folder: snapshots}, and start the node again.");
    }
  }

  private static void load(NodeProcess node, String day) {
    String command =
        """
        {"operation": "REPLACE", "topics": ["sales"], "scope": {"Day": "%s"}}\
        """
            .formatted(day);
    assertThat(node.post("/v1/commands?wait=2m", command).json().required("status").asText())
        .isEqualTo("OK");
  }

  private static String bulkySales() {
    Random random = new Random(1);
    byte[] noise = new byte[1100];
    return IntStream.range(0, SALES)
        .mapToObj(
            item -> {
              random.nextBytes(noise);
              return "item" + item + ",1," + Base64.getEncoder().encodeToString(noise);
            })
        .collect(Collectors.joining("\n", "Item,Amount,Note\n", "\n"));
  }

  private Path repository() throws IOException {
    return DurableFiles.list(folder.resolve("snapshots")).getFirst().resolve("segment-0");
  }

  private List<Path> drafts() throws IOException {
    return DurableFiles.list(repository()).stream()
        .filter(path -> path.toString().contains(".draft-"))
        .toList();
  }

  /** Files come and go while they are counted. */
  private static long bytesIn(Path path, String namePart) throws IOException {
    if (!Files.isDirectory(path)) {
      return path.toString().contains(namePart) && path.toString().contains(".log")
          ? path.toFile().length()
          : 0;
    }
    long bytes = 0;
    for (Path inner : DurableFiles.list(path)) {
      bytes += bytesIn(inner, namePart);
    }
    return bytes;
  }

  /** Writes to the store behind the journal's back. */
  private void plantTotal(Row total) {
    try (Stores stores =
            new Stores(folder.resolve("native"), StoreLimits.forHeap(256 * MIB), Runnable::run);
        Store store = stores.open(folder.resolve(".loadline/store/segment-0"));
        SegmentStore segment = new SegmentStore(store, Duration.ofDays(1));
        Snapshot before = store.snapshot();
        Scratch scratch = store.scratch()) {
      Catalog catalog = segment.schema().catalog();
      StoreTransaction rows = new StoreTransaction(catalog, before, scratch);
      rows.upsert(catalog.layout("Totals"), total);
      try (StagedWrite write = store.stage(catalog, rows.netChanges())) {
        write.commit(List.of());
      }
    }
  }
}
