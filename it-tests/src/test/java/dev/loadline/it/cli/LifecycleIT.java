package dev.loadline.it.cli;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.broker.EmbeddedBroker;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Call.Result;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Nodes that start, stop, are killed, and last for one call. */
@ExtendWith(SharedBroker.Resolver.class)
class LifecycleIT {

  @TempDir Path folder;

  @Test
  void aStoppedNodeResumesFromItsTokenOnItsBrokerPort() {
    Program program = Shop.in(folder);
    String broker;
    try (NodeProcess node = program.startNode()) {
      broker = node.bootstrapServers();
      node.post("/v1/commands?wait=30s", Shop.price("tea", 1));

      Result stopped = node.process().terminate();

      assertThat(stopped.status()).isZero();
      assertThat(stopped.out()).isEmpty();
      assertThat(stopped.err())
          .containsSubsequence(
              "Stopping on SIGTERM.",
              "Segment 0 is released, with the stored token 0:1.",
              "Stopped.");
      assertThat(stopped.err().lines()).allMatch(line -> line.matches("\\S+Z INFO .*"));
    }
    try (NodeProcess node = program.startNode("--skip", "0:1")) {
      assertThat(node.bootstrapServers()).isEqualTo(broker);
      assertThat(node.process().err()).contains("Segment 0 resumes from token 0:1.");
      assertThat(node.post("/v1/commands?wait=30s", Shop.price("tea", 2)).body())
          .contains("SKIPPED");
    }
  }

  @Test
  void twoCallsWithoutANodeTakeTurnsAfterCatchingUp() {
    Program program = Shop.in(folder);
    try (NodeProcess node = program.startNode()) {
      node.process().kill();
    }
    assertThat(folder.resolve(".loadline/node.properties")).exists();
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve(".loadline/kafka"));
        PlainKafka kafka = new PlainKafka(broker.bootstrapServers())) {
      kafka.send("shop.commands", 0, Shop.price("tea", 1), Shop.price("jam", 2));
    }

    try (Call first = program.start("query", "Prices", "--count");
        Call second = program.start("query", "Prices", "--count")) {
      for (Result result : new Result[] {first.finish(), second.finish()}) {
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).isEqualTo("2\n");
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("Waiting for"));
      }
    }
  }

  @Test
  void anExternalKafkaNeedsANodeWhoseFaultsShow(SharedBroker broker) {
    String name = broker.newDatasetName();
    Program program = onExternalKafka(broker, name);
    Result noNode = program.run("query", "Prices");
    assertThat(noNode.status()).isEqualTo(3);
    assertThat(noNode.err()).contains("external Kafka", "Start a node with: loadline run");

    try (NodeProcess node = program.startNode()) {
      broker.plain().recreate(name + ".journal");
      program.write("command.json", Shop.price("tea", 1));
      Result unanswered = program.run("send", "command.json", "--timeout", "200ms");
      eventually().until(() -> node.get("/health/ready").status() == 503);

      assertThat(unanswered.status()).isEqualTo(3);
      assertThat(unanswered.err()).contains("No outcome yet for 1 command: 0:0.");
      assertThat(node.get("/health/live").status()).isEqualTo(200);
      Result status = program.run("status");
      assertThat(status.status()).isEqualTo(1);
      assertThat(status.out()).contains("Segment 0 has a fault: ");

      try (Call waiting = program.start("send", "command.json")) {
        waiting.awaitErr("Segment 0 has a fault: ");
        assertThat(node.process().terminate().status()).isZero();
        assertThat(waiting.finish().err()).contains("No outcome yet for 1 command: 0:1.");
      }
    }
  }

  @Test
  void aQueryThatAStopCutsOffIsAnError(SharedBroker broker) throws IOException {
    Program program = onExternalKafka(broker, broker.newDatasetName());
    program.write("data/2026-01-01/a.csv", Shop.manySales(60_000));
    try (NodeProcess node = program.startNode()) {
      program.run("load", "sales", "--scope", "Day=2026-01-01");

      // The reader takes one line, stops the node, and reads on only when the node has left.
      Result result =
          program.shell(
              """
              set -o pipefail
              $LOADLINE query Sales --format csv | {
                read -r header
                kill PID
                while kill -0 PID 2>/dev/null; do sleep 0.1; done
                cat > rows.csv
              }
              """
                  .replace("PID", String.valueOf(node.process().pid())));

      assertThat(Files.readAllLines(folder.resolve("rows.csv")).size()).isLessThan(60_000);
      assertThat(result.status()).isEqualTo(3);
      assertThat(result.err()).contains("broke off", "the result is not whole");
      assertThat(node.process().finish().status()).isZero();
    }
  }

  private Program onExternalKafka(SharedBroker broker, String name) {
    Program program = Program.in(folder);
    String head =
        "name: %s\nkafka:\n  bootstrap.servers: %s".formatted(name, broker.bootstrapServers());
    program.write("loadline.yaml", Shop.DATASET.replace("name: shop", head));
    return program;
  }
}
