package dev.loadline.processor.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.Checkpointing;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.KeepsToken;
import dev.loadline.processor.projection.OperationBegan;
import dev.loadline.processor.projection.OperationEnded;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.axonframework.messaging.eventhandling.annotation.EventHandler;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/**
 * An exactly-once copy of the tables. It fails unless each old row is the one that it has, and
 * sequence numbers follow one another.
 */
public final class FeedCopy implements Checkpointing, KeepsToken {
  private record Key(int segment, String table, List<Object> values) {}

  private final Map<Key, Row> rows = new HashMap<>();
  private final Map<Integer, OperationEnded> kept = new HashMap<>();
  private final Map<Integer, List<RowChanged>> open = new HashMap<>();
  boolean asksForCheckpoints = true;

  @EventHandler
  public void on(OperationBegan began) {
    open.put(began.operation().segment(), new ArrayList<>());
  }

  @EventHandler
  public void on(RowChanged change) {
    open.get(change.operation().segment()).add(change);
  }

  @EventHandler
  public void on(OperationEnded ended, CheckpointTrigger trigger) {
    int segment = ended.operation().segment();
    List<RowChanged> changes = open.remove(segment);
    OperationEnded last = kept.get(segment);
    if (last == null || !last.operation().token().covers(ended.operation().token())) {
      assertThat(changes).hasSize((int) ended.changes());
      long sequence = ended.sequence() - changes.size() - 1;
      if (last != null && ended.operation().restated().isEmpty()) {
        assertThat(sequence).isEqualTo(last.sequence() + 1);
      }
      ended
          .operation()
          .restated()
          .forEach(
              table ->
                  rows.keySet()
                      .removeIf(key -> key.segment == segment && key.table.equals(table.name())));
      for (RowChanged change : changes) {
        assertThat(change.sequence()).isEqualTo(sequence + change.order());
        apply(change);
      }
      kept.put(segment, ended);
    }
    if (asksForCheckpoints) {
      trigger.requestCheckpoint(ended.operation().token());
    }
  }

  List<Row> rows(String table) {
    return rows.entrySet().stream()
        .filter(row -> row.getKey().table.equals(table))
        .map(Map.Entry::getValue)
        .toList();
  }

  FeedCopy backup() {
    FeedCopy backup = new FeedCopy();
    backup.rows.putAll(rows);
    backup.kept.putAll(kept);
    return backup;
  }

  @Override
  public Optional<ChangeToken> keptToken(Segment segment) {
    return Optional.ofNullable(kept.get(segment.getSegmentId())).map(at -> at.operation().token());
  }

  @Override
  public void onSegmentClaimed(Segment segment, TrackingToken from, CheckpointTrigger trigger) {}

  @Override
  public CompletableFuture<TrackingToken> onCheckpointAdvanced(Segment segment, TrackingToken to) {
    return CompletableFuture.completedFuture(to);
  }

  @Override
  public CompletableFuture<TrackingToken> onSegmentReleased(Segment segment, TrackingToken upTo) {
    return CompletableFuture.completedFuture(upTo);
  }

  private void apply(RowChanged change) {
    List<Object> values = change.table().key().stream().map(change.row()::get).toList();
    Key key = new Key(change.operation().segment(), change.table().name(), values);
    Row old = change.after() == null ? rows.remove(key) : rows.put(key, change.after());
    assertThat(change.before()).isEqualTo(old).isNotEqualTo(change.after());
  }
}
