package dev.loadline.it.s3;

import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.it.formats.MemoryNode;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.snapshot.LostJournalCheck;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The node goes through the proxy, and a rival, which is another node's hand, goes straight. */
class S3SnapshotsIT {
  @TempDir Path folder;
  private S3Server.Bucket bucket;
  private S3Proxy proxy;
  private MemoryNode node;
  private Dataset dataset;
  private SnapshotRepository rival;

  @BeforeEach
  void start() throws IOException {
    bucket = S3Server.shared().newBucket();
    proxy = new S3Proxy(S3Server.shared());
    dataset =
        Dataset.named("risk")
            .addTable(
                Table.named("Notes")
                    .column("Day", INT)
                    .column("Id", INT)
                    .column("Text", STRING)
                    .key("Day", "Id")
                    .partitionBy("Day")
                    .build())
            .addTopic(Topic.named("notes", Source.inline()).into("Notes").build())
            .snapshots(
                Snapshots.in(S3Server.at(proxy.port()).folder(bucket.url("snapshots"))).keep(1))
            .build();
    node = new MemoryNode(folder.resolve("data"));
    node.start(dataset);
    Path straight = S3Server.at(S3Server.shared().port).folder(bucket.url("snapshots"));
    rival = new SnapshotRepository(straight, "risk", node.journal.identity(), 0);
  }

  @AfterEach
  void stop() throws IOException {
    if (node != null) {
      node.close();
      proxy.close();
    }
  }

  @Test
  void aSnapshotSharesPiecesWritesItsManifestLastAndServesANodeWithNoStore() throws IOException {
    IntStream.range(0, 8).forEach(day -> load(day, 600));
    node.snapshot(Long.MAX_VALUE);
    List<String> first = bucket.keys("/pieces/");
    load(7, 1);
    proxy.requests.clear();

    node.snapshot(Long.MAX_VALUE);

    List<String> puts = proxy.requests.stream().filter(each -> each.startsWith("PUT")).toList();
    assertThat(puts.getLast()).contains("/manifest ");
    assertThat(puts)
        .filteredOn(put -> put.contains("/pieces/"))
        .hasSizeBetween(1, first.size() - 1);
    assertOneSoundSnapshotAndNothingElse();
    assertThat(node.journal.oldest(0)).isPositive();

    List<Row> rows = node.rows("Notes");
    node.stop();
    DurableFiles.delete(folder.resolve("data/store"));
    node.start(dataset);
    assertThat(node.rows("Notes")).hasSize(4800).isEqualTo(rows);

    assertThatThrownBy(
            () -> LostJournalCheck.refuse(Definition.of(dataset), new MemoryJournal("another"), ""))
        .hasMessageContaining("has snapshots in " + bucket.url("snapshots/risk-journal"));
  }

  @Test
  void aDamagedPieceIsFoundAndNotShared() {
    load(1, 10);
    node.snapshot(Long.MAX_VALUE);
    String piece = bucket.keys("/pieces/").getFirst();
    bucket.put(piece, "damaged");
    assertThat(rival.contents().snapshots().getFirst().damage().orElseThrow())
        .endsWith(piece.substring(piece.lastIndexOf('/') + 1) + " does not match its checksum.");

    node.snapshot(Long.MAX_VALUE);

    assertOneSoundSnapshotAndNothingElse();
  }

  @Test
  void anotherNodesPruningSparesThePiecesOfASnapshotThatIsUnderWay() {
    IntStream.range(0, 4).forEach(day -> load(day, 600));
    node.snapshot(Long.MAX_VALUE);
    Path old = rival.contents().snapshots().getFirst().folder();
    load(3, 1);
    proxy.before("^PUT \\S+/manifest ", () -> rival.remove(old));

    node.snapshot(Long.MAX_VALUE);

    assertThat(rival.contents().snapshots())
        .singleElement()
        .matches(only -> only.damage().isEmpty());
  }

  @Test
  void aFormerOwnerThatStoodStillPublishesNothingAndHarmsNothing() {
    load(1, 10);
    try (SegmentView frozen = node.loader().view(0, Duration.ZERO)) {
      load(2, 10);
      proxy.before(
          "^PUT \\S+/manifest ",
          () -> {
            node.snapshot(Long.MAX_VALUE);
            load(3, 10);
            node.snapshot(Long.MAX_VALUE);
          });
      SnapshotRepository former = node.loader().stores().repository(0).orElseThrow();
      FoldPosition place = SegmentStore.foldedIn(frozen.snapshot()).orElseThrow();

      assertThatThrownBy(() -> former.take(frozen.snapshot(), place, Instant.EPOCH))
          .hasMessageEndingWith("another node has written a later one meanwhile.");
    }
    assertOneSoundSnapshotAndNothingElse();
  }

  @Test
  void aSnapshotThatFailsIsNeverSeenTrimsNothingAndIsClearedAwayLater() {
    load(1, 10);
    proxy.rule =
        request ->
            request.matches("(?s)PUT \\S+/manifest .*")
                ? S3Proxy.Answer.REFUSED
                : S3Proxy.Answer.WHOLE;

    assertThatThrownBy(() -> node.snapshot(Long.MAX_VALUE))
        .hasMessageContainingAll(
            "Could not write a snapshot to s3://", "S3 answers 403 AccessDenied");
    assertThat(rival.contents()).isEqualTo(SnapshotRepository.Contents.NONE);
    assertThat(node.journal.oldest(0)).isZero();

    proxy.rule = request -> S3Proxy.Answer.WHOLE;
    for (int day = 2; day < 4; day++) {
      load(day, 10);
      node.snapshot(Long.MAX_VALUE);
    }
    assertOneSoundSnapshotAndNothingElse();
  }

  private void assertOneSoundSnapshotAndNothingElse() {
    assertThat(rival.contents().snapshots())
        .singleElement()
        .matches(only -> only.damage().isEmpty());
    String manifest = bucket.keys("/manifest").getFirst();
    long pieces =
        new String(bucket.get(manifest), UTF_8)
            .lines()
            .filter(line -> line.startsWith("piece "))
            .count();
    assertThat(bucket.keys("")).hasSize((int) pieces + 1);
  }

  /** Rows of a kilobyte each, which do not compress. */
  private void load(int day, int count) {
    Random random = new Random(day + count);
    byte[] noise = new byte[750];
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      random.nextBytes(noise);
      rows.add(Row.of("Day", day, "Id", id, "Text", Base64.getEncoder().encodeToString(noise)));
    }
    assertThat(node.run(Command.load("notes").scope("Day", day).rows(rows)).errors()).isEmpty();
  }
}
