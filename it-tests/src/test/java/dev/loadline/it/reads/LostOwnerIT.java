package dev.loadline.it.reads;

import static dev.loadline.it.reads.Sales.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Reads while a segment's owner is frozen, thawed and killed. */
@ExtendWith(SharedBroker.Resolver.class)
class LostOwnerIT {

  private static final String COUNT = "/v1/tables/Sales/rows?count&wait=2m";

  private Program program;

  @Test
  void readsWaitForTheNextOwnerAndAreNeverOldOrShort(SharedBroker broker, @TempDir Path folder)
      throws IOException {
    program = Program.in(folder);
    program.write("loadline.yaml", Sales.dataset(broker));
    try (NodeProcess stays = program.startNode("--data-dir", "stays");
        NodeProcess goes = program.startNode("--data-dir", "goes")) {
      NodeClient client = NodeClient.at(stays.url(), Credentials.NONE, Duration.ofMinutes(1));
      String day = DAYS.get(Sales.awaitShared(client));
      replace(stays, day, 2);

      goes.process().signal("STOP");
      assertThat(stays.get(COUNT).body()).isEqualTo("{\"count\":2}\n");
      replace(stays, day, 3);
      assertThat(askAndThaw(goes, COUNT + "&where=Day=" + day)).contains("{\"count\":3}");

      day = DAYS.get(Sales.awaitShared(client));
      replace(stays, day, 60_000);
      try (InputStream rows = stays.open("/v1/tables/Sales/rows?where=Day=" + day)) {
        goes.close();
        assertThatThrownBy(rows::readAllBytes).isInstanceOf(IOException.class);
      }
      assertThat(stays.get(COUNT + "&where=Day=" + day).body()).isEqualTo("{\"count\":60000}\n");
    }
  }

  /** The rows are long, so that many of them are more than the sockets' buffers hold. */
  private void replace(NodeProcess node, String day, int rows) {
    program.write(
        "data/" + day + ".csv",
        IntStream.range(0, rows)
            .mapToObj(item -> item + "x".repeat(500) + ",1\n")
            .collect(Collectors.joining("", "Item,Amount\n", "")));
    assertThat(node.post("/v1/commands?wait=2m", Sales.replace("rows-" + rows, day)).body())
        .contains("\"status\":\"OK\"");
  }

  /** The request is in the node's socket when it wakes, before it can hear that it was replaced. */
  private String askAndThaw(NodeProcess node, String target) throws IOException {
    try (Socket socket = new Socket(node.url().getHost(), node.url().getPort())) {
      String request =
          "GET "
              + target
              + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
              + node.authorization()
              + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      node.process().signal("CONT");
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
