package dev.loadline.it.feed;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.Loadline;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.projection.Projection;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@ExtendWith(SharedBroker.Resolver.class)
class ProjectionsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void aFailingProjectionHoldsUpNeitherLoadsNorTheFeedAndLaterCatchesUp(SharedBroker broker)
      throws IOException {
    String name = broker.newDatasetName();
    Path outbox = folder.resolve("outbox");
    Dataset dataset =
        dataset(name, ids().publishChanges())
            .segments(2)
            .addProjection("mail", Projection.of(new Mailer(outbox)))
            .build();
    try (Loadline node = start(dataset, broker)) {
      Stream.of(1, 2, 3, 4).forEach(id -> load(node, id));

      eventually()
          .untilAsserted(
              () ->
                  assertThat(node.awaitProjections(PATIENCE))
                      .hasSize(2)
                      .allMatch(
                          text -> text.matches("Projection mail has a fault.*Mailer.*outbox.*")));
      assertThat(node.troubles()).isEmpty();
      assertThat(
              new FoldedFeed(broker.plain(), name, 0).rows.size()
                  + new FoldedFeed(broker.plain(), name, 1).rows.size())
          .isEqualTo(4);
    }

    Files.createFile(outbox);
    try (Loadline node = start(dataset, broker)) {
      assertThat(node.awaitProjections(PATIENCE)).isEmpty();
    }
    assertThat(Files.readAllLines(outbox)).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @Test
  void aDatasetWithNoFeedHasNoThreadAndNoKafkaTopicForIt(SharedBroker broker) {
    String name = broker.newDatasetName();
    try (Loadline node = start(dataset(name, ids()).build(), broker)) {
      load(node, 1);

      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().startsWith("loadline-projection"));
      assertThat(Stream.of(".changes", ".tokens.changes"))
          .noneMatch(suffix -> broker.plain().exists(name + suffix));
    }
  }

  @Test
  void aCallWithNoNodeRunningLeavesItsChangesInTheFeedAndAResetPublishesThemAgain()
      throws IOException {
    Program program = Program.in(folder);
    program.write("ids.csv", "Id\n1\n2\n");
    program.write(
        "loadline.yaml",
        """
        name: desk
        tables:
          Ids: {columns: {Id: int}, key: [Id], changes: true}
        topics:
          ids: {csv: {path: ids.csv}, table: Ids}
        """);
    assertThat(program.run("load", "ids", "--all", "--id", "first").status()).isZero();
    // Without its table in the feed, the next node publishes nothing itself.
    String published = Files.readString(folder.resolve("loadline.yaml"));
    program.write("loadline.yaml", published.replace("true", "false"));
    try (NodeProcess node = program.startNode();
        var kafka = new PlainKafka(node.bootstrapServers())) {
      assertThat(new FoldedFeed(kafka, "desk", 0).operations).containsExactly("first 2");
    }

    program.write("loadline.yaml", published);
    try (NodeProcess node = program.startNode()) {
      assertThat(program.run("reset", "changes", "--to", "first").status()).isZero();
      eventually()
          .untilAsserted(
              () ->
                  assertThat(node.get("/metrics").body())
                      .containsPattern("loadline_projection_lag\\{.*projection=\"changes\".*} 0")
                      .containsPattern("loadline_projection_faulty\\{.*} 0"));
      eventually()
          .untilAsserted(
              () ->
                  assertThat(program.run("status").out())
                      .containsPattern("changes +0 +RUNNING +1/4 +0"));

      Call.Result misspelt = program.run("reset", "change", "--rows");
      assertThat(misspelt.status()).isEqualTo(2);
      assertThat(misspelt.err()).contains("There is no projection \"change\".", "changes");
      assertThat(node.post("/v1/projections/changes/reset", "").body())
          .contains("Give either to=T or rows=true. Nothing was reset.");
      assertThat(node.post("/v1/projections/changes/reset?to=2999-01-01T00:00:00Z", "").body())
          .contains("lies in the future");
    }
  }

  private Loadline start(Dataset dataset, SharedBroker broker) {
    return Loadline.start(dataset, folder.resolve("data"), broker.clientProperties(Map.of()));
  }

  private static Table.Builder ids() {
    return Table.named("Ids").column("Id", ColumnType.INT).key("Id").partitionBy("Id");
  }

  private static DatasetBuilder dataset(String name, Table.Builder ids) {
    return Dataset.named(name)
        .addTable(ids.build())
        .addTopic(Topic.named("ids", Source.inline()).into("Ids").build());
  }

  private static void load(Loadline node, int id) {
    Command command = Command.load("ids").scope("Id", id).rows(Row.of("Id", id)).build();
    assertThat(node.run(command, PATIENCE).errors()).isEmpty();
  }
}
