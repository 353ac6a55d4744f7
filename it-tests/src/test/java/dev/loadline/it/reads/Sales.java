package dev.loadline.it.reads;

import static dev.loadline.it.fixture.PlainKafka.eventually;

import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.NodeStatus;
import dev.loadline.it.fixture.SharedBroker;
import java.util.List;

/** The dataset of these tests. Its two segments hold one of the two days each. */
final class Sales {

  static final List<String> DAYS = List.of("2026-01-05", "2026-01-06");

  private Sales() {}

  static String dataset(SharedBroker broker) {
    return """
        name: %s
        segments: 2
        kafka: {bootstrap.servers: "%s", session.timeout.ms: 6000}
        tables:
          Sales:
            columns: {Day: date, Item: string, Amount: int}
            key: [Day, Item]
            partitionBy: Day
        topics:
          sales:
            csv: {path: "data/{Day}.csv"}
            table: Sales
            maxRejects: 1
        """
        .formatted(broker.newDatasetName(), broker.bootstrapServers());
  }

  static String replace(String id, String day) {
    return """
        {"id": "%s", "operation": "REPLACE", "topics": ["sales"], "scope": {"Day": "%s"}}\
        """
        .formatted(id, day);
  }

  /** Waits until two nodes run a segment each, and gives the one that the client's node lacks. */
  static int awaitShared(NodeClient client) {
    NodeStatus status =
        eventually()
            .until(
                client::status,
                now ->
                    now.segments().stream().allMatch(one -> one.state().equals("RUNNING"))
                        && now.segments().stream().map(NodeStatus.Segment::owner).distinct().count()
                            == 2);
    return status.segments().getFirst().owner().name().equals(status.node()) ? 1 : 0;
  }
}
