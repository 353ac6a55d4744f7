package dev.loadline.it.watch;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows the example's README block by block, and waits where its reader would. */
@Timeout(300)
class WatchExampleIT {
  private static final Path EXAMPLE = Path.of("../examples/watch").toAbsolutePath();

  @TempDir Path folder;
  private Program program;
  private final Deque<String> blocks = new ArrayDeque<>();

  @Test
  void aDeliveryWaitsForItsMarkerIsCorrectedAndGrowsOld() throws IOException {
    program = Program.in(folder);
    program.shell("cp -R '%s/loadline.yaml' '%1$s/samples' .".formatted(EXAMPLE));
    Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(EXAMPLE.resolve("README.md")))
        .results()
        .forEach(block -> blocks.add(block.group(1).replace("../../loadline", "\"$LOADLINE\"")));
    program.shell(blocks.remove().replace("\"$LOADLINE\" run", ""));

    try (NodeProcess node = program.startNode()) {
      nextBlock();
      eventually().until(() -> node.get("/v1/watches").body().contains("INCOMPLETE"));
      assertThat(nextBlock()).contains("The marker \"inbox/2025-01-31/_DONE\" is missing.");

      nextBlock();
      awaitTrades(node, "T1", "T2", "T3");
      eventually().until(() -> Files.notExists(folder.resolve("inbox/2025-01-31/london.csv")));
      nextBlock();
      awaitTrades(node, "T1", "T3");
      eventually().until(() -> Files.notExists(folder.resolve("inbox/2025-01-31/london.csv")));
      assertThat(nextBlock()).contains("T3", "london.csv.~1~", "tokyo.csv").doesNotContain("T2");

      nextBlock();
      awaitTrades(node, "T3", "T1", "T3");
      node.process().terminate();
    }
    assertThat(blocks).isEmpty();
    try (NodeProcess node = program.startNode()) {
      awaitTrades(node, "T1", "T3");
    }
  }

  private String nextBlock() {
    Call.Result result = program.shell("set -e\n" + blocks.remove());
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  private static void awaitTrades(NodeProcess node, String... ids) {
    eventually().until(() -> node.rows("Trades", "TradeId"), List.of(ids)::equals);
  }
}
