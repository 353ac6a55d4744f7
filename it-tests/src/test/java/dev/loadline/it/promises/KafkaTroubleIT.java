package dev.loadline.it.promises;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.broker.EmbeddedBroker;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A node that loses its broker, or its claims, during a stream of commands. */
@ExtendWith(SharedBroker.Resolver.class)
class KafkaTroubleIT {

  @TempDir Path folder;

  @Test
  void aBrokerThatGoesAwayShowsInHealthAndFailsNoCommand(@TempDir Path log) throws IOException {
    try (EmbeddedBroker broker = EmbeddedBroker.start(log)) {
      String servers = broker.bootstrapServers();
      int port = Integer.parseInt(servers.substring(servers.indexOf(':') + 1));
      Map<String, String> kafka =
          Map.of("bootstrap.servers", servers, "default.api.timeout.ms", "3000");
      Desk desk = Desk.in(folder, "desk", 2, kafka);
      Audit audit = new Audit(desk);

      try (NodeProcess node = desk.program().startNode();
          Feeder feeder = new Feeder(servers, new Script(desk, 1), audit)) {
        feeder.awaitMore(20);
        broker.close();

        eventually()
            .untilAsserted(
                () -> {
                  NodeProcess.Response ready = node.get("/health/ready");
                  assertThat(ready.status()).isEqualTo(503);
                  assertThat(ready.body()).contains("has a fault", "did not answer in time");
                });
        assertThat(node.get("/health/live").status()).isEqualTo(200);

        try (EmbeddedBroker back = EmbeddedBroker.start(log, port)) {
          assertThat(back.bootstrapServers()).isEqualTo(servers);
          feeder.awaitMore(20);
          eventually().until(() -> node.get("/health/ready").status() == 200);
          feeder.close();
          audit.verify(node);
          node.process().kill();
        }
      }
    }
  }

  @Test
  void aSecondNodeFencesTheFirstAndNothingHappensTwice(SharedBroker broker) throws IOException {
    Desk desk = Desk.on(broker, folder, 2);
    Audit audit = new Audit(desk);

    try (NodeProcess first = desk.program().startNode();
        Feeder feeder = new Feeder(broker.bootstrapServers(), new Script(desk, 2), audit);
        NodeProcess second = desk.program().startNode("--data-dir", "second")) {
      first
          .process()
          .awaitErr("Another node has claimed the segment, so this one's commit was refused");
      // The first claims again, so for a while each runs commands that the other has run too.
      second.process().awaitErr("Another node has claimed the segment");
      feeder.awaitMore(20);
      feeder.close();

      second.process().kill();
      audit.verify(first);
    }
  }
}
