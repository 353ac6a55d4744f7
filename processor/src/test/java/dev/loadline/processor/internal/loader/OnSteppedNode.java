package dev.loadline.processor.internal.loader;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.store.Row;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tests that each get a node which has not started yet. */
@Timeout(60)
abstract class OnSteppedNode {

  SteppedNode node;

  @BeforeEach
  void createNode(@TempDir Path folder) {
    node = new SteppedNode(folder);
  }

  @AfterEach
  void closeNode() {
    node.close();
  }

  static Command.Builder load(Row... trades) {
    return Command.load("trades").rows(trades);
  }

  void assertUnreadable() {
    assertThatThrownBy(() -> node.rows("Trades"))
        .isInstanceOf(SegmentUnavailableException.class)
        .hasMessageStartingWith(
            "Segment 0 cannot be read: it is still committing or recovering, or has stopped");
  }
}
