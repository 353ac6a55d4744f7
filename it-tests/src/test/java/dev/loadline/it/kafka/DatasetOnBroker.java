package dev.loadline.it.kafka;

import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.SharedBroker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives each test a dataset name of its own on the shared broker, and closes what it opens. */
@ExtendWith(SharedBroker.Resolver.class)
abstract class DatasetOnBroker {

  /** For tests that wait for a deadline to pass. */
  static final Map<String, String> IMPATIENT = Map.of("default.api.timeout.ms", "2000");

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  SharedBroker broker;
  PlainKafka kafka;
  String name;
  String commands;
  String journal;
  String outcomes;

  @BeforeEach
  void nameTheDataset(SharedBroker shared) {
    broker = shared;
    kafka = shared.plain();
    name = shared.newDatasetName();
    commands = name + ".commands";
    journal = name + ".journal";
    outcomes = name + ".outcomes";
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  KafkaDataset connect(int segments) {
    return connect(segments, Map.of());
  }

  KafkaDataset connect(int segments, Map<String, String> properties) {
    return closeLater(KafkaDataset.connect(name, segments, broker.clientProperties(properties)));
  }

  public <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }
}
