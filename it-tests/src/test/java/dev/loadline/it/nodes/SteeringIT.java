package dev.loadline.it.nodes;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.client.CommandReport;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.NodeStatus;
import dev.loadline.app.internal.client.RefusedException;
import dev.loadline.app.internal.node.CommandAnswer;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.Submission;
import dev.loadline.app.internal.protocol.CommandState;
import dev.loadline.checkpoint.internal.worker.WorkerStatus;
import dev.loadline.connectors.jdbc.JdbcSource;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Source;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The topic "slow" hangs until it is interrupted, so only a cancellation or a stop can end it. */
@Timeout(120)
class SteeringIT extends Shops {

  private static final Command.Builder SLOW = Command.load("slow").scope("Shop", 1).id("long");

  private final Semaphore fetches = new Semaphore(0);

  @Test
  void anyNodeTellsCommandsApartAndCancelsThem() throws InterruptedException {
    Node owner = serve("a", dataset());
    NodeClient other = clientOf(serve("b", dataset()));
    eventually().until(() -> other.status().segments().getFirst().owner() != null);
    Submission running = send(owner, SLOW);
    fetches.acquire();
    Submission waiting = stored(send(owner, delivery(2).id("second")));
    Submission last = stored(send(owner, delivery(3)));

    assertThat(other.report("long"))
        .isEqualTo(open("long", CommandState.RUNNING, "0:0", "is running."));
    assertThat(other.report("0:1"))
        .isEqualTo(other.report("second"))
        .isEqualTo(open("second", CommandState.WAITING, "0:1", "is waiting behind \"long\"."));
    assertThat(other.report("typo"))
        .isEqualTo(other.cancel("typo"))
        .isEqualTo(
            new CommandReport.Open(
                "typo",
                CommandState.UNKNOWN,
                null,
                "There is no outcome for the id \"typo\". No such command waits or runs: it was never sent, is in a producer's open transaction, or is older than ids are kept."));
    assertThat(other.status().segments()).map(NodeStatus.Segment::lag).containsExactly(2L);
    assertThat(owner.metrics()).containsPattern("loadline_segment_lag\\{.*} 2.0");

    assertThat(other.cancel("second"))
        .isEqualTo(other.report("second"))
        .isEqualTo(
            open(
                "second",
                CommandState.CANCELLED,
                "0:1",
                "is cancelled, and will not run. It gets its outcome at its turn."));
    assertThat(other.cancel("0:0")).isEqualTo(new CommandReport.Ended(outcome(running)));

    assertCancelled(outcome(running));
    assertCancelled(outcome(waiting));
    assertThat(outcome(last).failed()).isFalse();
    assertThat(rows(owner)).hasSize(1);
    assertThatThrownBy(() -> other.cancel("0:2"))
        .isInstanceOf(RefusedException.class)
        .hasMessage(
            "The command \"0:2\" at 0:2 has already ended as OK. Nothing was cancelled. To undo it, use loadline restore.");

    send(owner, SLOW);
    fetches.acquire();
    assertThat(other.report("long"))
        .as("a new sending goes before the failure of the last")
        .isEqualTo(open("long", CommandState.RUNNING, "0:3", "is running."));
  }

  @Test
  void aStopGivesALoadUpAndACancellationFollowsItsSegment() throws InterruptedException {
    Node first = serve("a", dataset());
    send(first, SLOW);
    fetches.acquire();
    stored(send(first, delivery(2).id("second")));
    clientOf(first).cancel("second");

    first.close();

    assertThat(first.segment(0).fault()).isNull();
    assertThat(first.progress(0)).as("work that the stop left running").isEmpty();
    Node heir = serve("b", dataset());
    fetches.acquire();
    clientOf(heir).cancel("long");
    assertThat(run(heir, delivery(3)).failed()).isFalse();
    assertCancelled(clientOf(heir).outcome("second"));
    assertThat(rows(heir)).hasSize(1);
  }

  @Test
  void aStopLeavesCodeThatIgnoresInterruptionBehindAndItCommitsNothing()
      throws InterruptedException {
    Semaphore mayEnd = new Semaphore(0);
    Source deaf =
        fetch -> {
          fetches.release();
          mayEnd.acquireUninterruptibly();
          fetch.open("Item").add("late");
        };
    Node first = start("a", stock(1).addTopic(Topic.named("slow", deaf).into("Stock").build()));
    send(first, SLOW);
    fetches.acquire();

    first.close();
    assertThat(first.progress(0)).as("the work that goes on").isPresent();
    mayEnd.release();
    eventually().until(() -> first.segment(0).state() == WorkerStatus.State.RELEASED);

    Source prompt = fetch -> fetch.open("Item").add("again");
    Node heir = start("b", stock(1).addTopic(Topic.named("slow", prompt).into("Stock").build()));
    assertThat(run(heir, delivery(2)).failed()).isFalse();
    assertThat(rows(heir)).map(row -> row.get("Item")).containsExactlyInAnyOrder("again", "nails");
  }

  @Test
  void aCommandThatSpansSegmentsIsCancelledInThoseThatHaveNotAnswered()
      throws InterruptedException {
    Node node = serve("a", dataset().segments(2));
    NodeClient client = clientOf(node);
    send(node, SLOW);
    fetches.acquire();
    Submission wide = stored(send(node, Command.rebuild("deliveries").id("wide")));
    eventually()
        .until(
            () ->
                node.segments().stream()
                    .anyMatch(one -> "0:2".equals(String.valueOf(one.storedToken()))));

    assertThat(client.cancel("wide"))
        .isEqualTo(
            open(
                "wide",
                CommandState.CANCELLED,
                "0:1",
                "is cancelled, and will not run. It gets its outcome at its turn. Of its 2 segments, 1 answered already, and any changes there stand."));
    client.cancel("long");

    assertCancelled(outcome(wide));
    assertThat(outcome(wide).errors().getFirst().message())
        .contains("Nothing was changed in this segment.");
  }

  @Test
  void aDatabaseStopsTheQueryOfACancelledCommand() {
    PostgresServer postgres = PostgresServer.shared();
    Source query =
        JdbcSource.of(postgres.url(), "SELECT pg_sleep(600)::text AS item")
            .user(PostgresServer.USER)
            .password(PostgresServer.PASSWORD)
            .build();
    Node node = serve("a", stock(1).addTopic(Topic.named("slow", query).into("Stock").build()));
    String sleepers = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    Submission running = send(node, SLOW);
    eventually().until(() -> !postgres.sql(sleepers).isEmpty());

    clientOf(node).cancel("long");

    assertCancelled(outcome(running));
    eventually().until(() -> postgres.sql(sleepers), List::isEmpty);
  }

  @Test
  void theLagOfASegmentOutOfReachIsUnknown() {
    start("a", dataset());
    NodeClient other = clientOf(serve("b", dataset()));

    NodeStatus.Segment segment = other.status().segments().getFirst();

    assertThat(segment.state()).isEqualTo("UNREACHABLE");
    assertThat(segment.lag()).isNull();
  }

  private DatasetBuilder dataset() {
    return stock(1).addTopic(Topic.named("slow", this::hang).into("Stock").build());
  }

  private void hang(Fetch fetch) {
    fetches.release();
    assertThatThrownBy(new Semaphore(0)::acquire).isInstanceOf(InterruptedException.class);
  }

  private static Submission stored(Submission submission) {
    assertThat(submission.await(Duration.ZERO)).isInstanceOf(CommandAnswer.Pending.class);
    return submission;
  }

  private static CommandReport open(String id, CommandState state, String position, String words) {
    return new CommandReport.Open(
        id, state, position, "The command \"%s\" at %s %s".formatted(id, position, words));
  }

  private static void assertCancelled(Outcome outcome) {
    assertThat(outcome.errors()).map(LoadError::code).containsOnly(ErrorCode.CANCELLED);
  }
}
