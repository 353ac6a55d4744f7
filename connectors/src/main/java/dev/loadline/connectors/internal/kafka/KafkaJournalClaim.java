package dev.loadline.connectors.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * Commits to one segment's journal, each time in one Kafka transaction with the outcomes.
 *
 * <p>A producer follows a Kafka topic's name onto a recreated one. Offsets give that away, since
 * they start again at 0, so a transaction is committed only once its offsets are known to follow
 * the earlier ones.
 */
final class KafkaJournalClaim implements JournalClaim {

  private final KafkaJournal journal;
  private final KafkaTopic topic;
  private final int segment;
  private final TransactionalProducer producer;

  /** What ended the claim, and is the answer to every later commit. */
  private @Nullable CommitResult ending;

  KafkaJournalClaim(KafkaJournal journal, int segment, TransactionalProducer producer) {
    this.journal = journal;
    this.topic = journal.topic();
    this.segment = segment;
    this.producer = producer;
  }

  @Override
  public StreamIdentity identity() {
    return journal.identity();
  }

  @Override
  public Reader read(long fromOffset) {
    return new JournalReader(topic, segment, fromOffset);
  }

  @Override
  public CommitResult commit(Records records, List<PublishedOutcome> outcomes) {
    return transact(records, this::journalRecord, upload -> complete(upload, outcomes));
  }

  @Override
  public CommitResult vote(Records records) {
    String votes = journal.layout().names().votes();
    return transact(
        records,
        bytes -> new ProducerRecord<>(votes, 0, null, bytes),
        upload -> {
          long end = upload.finish().next();
          producer.commitElsewhere();
          return end;
        });
  }

  /** {@code completion} commits the transaction, and gives the offset after its records. */
  private CommitResult transact(
      Records records,
      Function<byte[], ProducerRecord<byte[], byte[]>> addressed,
      ToLongFunction<TransactionUpload> completion) {
    if (ending != null) {
      return ending;
    }
    TransactionUpload upload;
    try {
      upload = producer.begin();
    } catch (RuntimeException e) {
      return endWith(e);
    }
    try {
      records.sendTo(bytes -> upload.append(addressed.apply(bytes)));
      if (upload.isEmpty()) {
        throw new IllegalArgumentException("A commit needs at least one journal record.");
      }
    } catch (RuntimeException | Error e) {
      Exception sendFailure = upload.failure();
      if (sendFailure != null) {
        return endWith(sendFailure);
      }
      abandon();
      throw e;
    }
    try {
      return new CommitResult.Committed(completion.applyAsLong(upload));
    } catch (RuntimeException e) {
      return endWith(Objects.requireNonNullElse(upload.failure(), e));
    }
  }

  @Override
  public void close() {
    producer.close();
  }

  private long complete(TransactionUpload upload, List<PublishedOutcome> outcomes) {
    String outcomeTopic = journal.layout().names().outcomes();
    for (PublishedOutcome outcome : outcomes) {
      upload.send(new ProducerRecord<>(outcomeTopic, outcome.id().getBytes(UTF_8), outcome.json()));
    }
    TransactionUpload.Offsets offsets = upload.finish();
    long end = producer.end();
    if (end == 0 || !offsets.follow(end)) {
      producer.verifyTopic();
    }
    if (!offsets.follow(end)) {
      throw new KafkaFaultException(
          "The Kafka topic %s has lost the end of segment %d's journal. %s"
              .formatted(topic.name(), segment, topic.remedy()));
    }
    producer.commit(offsets);
    return producer.end();
  }

  private ProducerRecord<byte[], byte[]> journalRecord(byte[] bytes) {
    if (bytes.length > MAX_RECORD_BYTES) {
      throw new IllegalArgumentException(
          "A journal record has %d bytes, and the limit is %d."
              .formatted(bytes.length, MAX_RECORD_BYTES));
    }
    return new ProducerRecord<>(topic.name(), segment, null, bytes);
  }

  private void abandon() {
    try {
      producer.abort();
    } catch (RuntimeException e) {
      endWith(e);
    }
  }

  static boolean isFencing(Exception failure) {
    return KafkaClients.causedBy(failure, ProducerFencedException.class)
        || KafkaClients.causedBy(failure, InvalidProducerEpochException.class);
  }

  private CommitResult endWith(Exception failure) {
    journal.doubtMembership();
    ending =
        isFencing(failure) ? new CommitResult.Fenced() : new CommitResult.Unknown(explain(failure));
    return ending;
  }

  /** To a producer, a deleted Kafka topic looks like a silent broker. */
  private KafkaFaultException explain(Exception failure) {
    if (!(failure instanceof KafkaFaultException)) {
      try {
        topic.verify();
      } catch (KafkaFaultException likelierCause) {
        likelierCause.addSuppressed(failure);
        return likelierCause;
      }
    }
    return topic.clients().fault("commit to segment " + segment + " of " + topic.name(), failure);
  }
}
