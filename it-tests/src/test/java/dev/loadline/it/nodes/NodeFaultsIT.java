package dev.loadline.it.nodes;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.Submission;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.tracking.WorkerStatus;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;

/** What a node shows of trouble with Kafka, and the way on. */
class NodeFaultsIT extends Shops {

  @Test
  void commandsBehindAnOpenTransactionShowAsBlockedAndAreNoFault() {
    Node node = start("a", stock(1));
    try (Producer<String, String> slow = broker.plain().openTransaction(name + ".commands", "{}")) {
      Submission behind = send(node, delivery(1));

      eventually().until(() -> node.segments().getFirst().blocked());
      assertThat(node.troubles()).isEmpty();

      slow.abortTransaction();
      assertThat(outcome(behind).status()).isEqualTo(Outcome.Status.OK);
      eventually().until(() -> node.segments().stream().noneMatch(WorkerStatus::blocked));
    }
  }

  @Test
  void aRecreatedCommandTopicIsReadOnlyOnceAnOperatorNamesIt() {
    Node first = start("a", stock(1));
    run(first, delivery(1).id("kept"));
    run(first, delivery(2));
    first.close();
    broker.plain().recreate(name + ".commands");

    Node refusing = start("a", stock(1), "another-id");
    String trouble = refusing.troubles().getFirst();
    assertThat(trouble).contains("The token 0:2", "its Kafka topic was recreated");
    Submission early = send(refusing, delivery(3).id("early"));
    early.await(Duration.ZERO);
    refusing.close();
    String id =
        Pattern.compile("start with --new-commands=([\\w-]+)\\.")
            .matcher(trouble)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);

    Node accepting = start("a", stock(1), id);
    assertThat(run(accepting, delivery(4)).position()).isEqualTo("0:1");
    accepting.close();

    Node later = start("b", stock(1));
    assertThat(run(later, delivery(1).id("kept")).duplicate()).isTrue();
    assertThat(rows(later)).hasSize(4);
  }

  @Test
  void theDeathOfTheGroupsThreadShowsInHealthAndEndsTheClaims() {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Node node = start("a", stock(1));
    Set<Thread> own = new HashSet<>(Thread.getAllStackTraces().keySet());
    own.removeAll(earlier);

    own.stream().filter(t -> t.getName().equals("loadline-group")).forEach(Thread::interrupt);

    eventually()
        .untilAsserted(
            () -> {
              assertThat(node.isAlive()).isFalse();
              assertThat(node.segments()).isEmpty();
              assertThat(node.troubles())
                  .anyMatch(trouble -> trouble.matches(".*its group died of .* Restart the node."));
            });
  }
}
