package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.VoteLog;

/** Votes in the first partition of their Kafka topic. */
record KafkaVoteLog(KafkaTopic topic) implements VoteLog {

  static KafkaVoteLog find(KafkaClients clients, KafkaTopicNames names) {
    return new KafkaVoteLog(KafkaTopic.find(clients, names.votes(), "Restart the nodes."));
  }

  @Override
  public JournalTail follow(long fromOffset) {
    return new JournalReader(topic, 0, fromOffset);
  }

  @Override
  public long oldest() {
    return topic.extent(0).start();
  }

  @Override
  public void trim(long beforeOffset) {
    topic.trim(0, beforeOffset);
  }
}
