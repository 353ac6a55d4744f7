package dev.loadline.connectors.internal.kafka;

import dev.loadline.processor.internal.projection.json.ChangeJson;
import dev.loadline.processor.internal.projection.json.FeedMark;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.ChangeToken;
import java.util.Optional;

/** One partition of the change feed, whose last record says where it stands. */
final class FeedPartition implements SegmentFeed {
  private final ChangeJson json;
  private final String topic;
  private final FeedTransactions transactions;
  private final Optional<FeedMark> found;
  private long sequence;

  FeedPartition(String dataset, PartitionWriter writer) {
    json = new ChangeJson(dataset);
    topic = writer.topicName();
    transactions = new FeedTransactions("changes", writer, last -> {});
    found = writer.last().map(value -> FeedMark.of(value).orElseThrow(writer::strangersRecord));
    sequence = found.map(FeedMark::sequence).orElse(0L);
  }

  @Override
  public Optional<ChangeToken> keptToken() {
    return found.map(FeedMark::token);
  }

  @Override
  public void publish(ChangeEvent event) {
    if (found.isPresent() && found.get().covers(event)) {
      return;
    }
    sequence = sequence == 0 ? event.sequence() : sequence + 1;
    transactions.add(topic, json.key(event), json.value(event, sequence));
    transactions.passed(event);
  }

  @Override
  public void commitEnded() {
    transactions.commitEnded();
  }
}
