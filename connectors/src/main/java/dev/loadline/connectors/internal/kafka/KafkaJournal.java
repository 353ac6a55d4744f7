package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;

/** The journal's Kafka topic: a partition and a {@code transactional.id} for each segment. */
record KafkaJournal(KafkaTopic topic, StreamIdentity identity, TopicLayout layout)
    implements Journal {

  @Override
  public JournalClaim claim(int segment) {
    Objects.checkIndex(segment, layout.segments());
    Cluster cluster = topic.cluster();
    Producer<byte[], byte[]> producer = cluster.newJournalProducer(segment);
    try {
      // This returns once the earlier owner's last transaction has its markers, so the high
      // watermark that is read after it is the journal's true end.
      producer.initTransactions();
      long end = topic.extents().get(segment).end();
      OutcomeListener.findTopic(cluster, layout.names());
      return new KafkaJournalClaim(this, segment, producer, end);
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw cluster.fault("claim segment " + segment + " of " + topic.name(), e);
    }
  }

  @Override
  public SchemaLog schemas() {
    return KafkaSchemaLog.find(topic.cluster(), layout.names());
  }

  @Override
  public JournalTail follow(int segment, long fromOffset) {
    return new JournalReader(topic, segment, fromOffset);
  }

  @Override
  public long oldest(int segment) {
    return topic.extents().get(segment).start();
  }

  @Override
  public void trim(int segment, long beforeOffset) {
    topic.verify();
    Cluster cluster = topic.cluster();
    var records = Map.of(topic.partition(segment), RecordsToDelete.beforeOffset(beforeOffset));
    cluster.await("trim " + topic.name(), cluster.admin().deleteRecords(records).all());
  }
}
