package dev.loadline.processor.internal.projection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.fixture.OnSteppedFeed;
import dev.loadline.processor.fixture.SteppedFeed;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitWriter;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.memory.MemoryCommands;
import dev.loadline.processor.internal.projection.changes.MergedChanges;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.processor.projection.Projection;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a reset and a listener to the changes find a point. */
class FeedPointsTest extends OnSteppedFeed {
  @TempDir Path repository;

  @Test
  void aTokenIsInTheFutureOnlyIfNoSegmentHasReachedIt() {
    start(desk(tradesTable().partitionBy("Id").publishChanges()).segments(2));
    Outcome only = commit(load(trade("a", 1)).scope("Id", "a"));

    feed.resetTo(only.token());

    assertThat(news()).isEmpty();
    assertThat(changesFrom(only.token())).isEmpty();
    assertRefused("0:2", "That point lies in the future, since the token is now 0:1.");
  }

  @Test
  void aResetPastACommandKeepsTheRestatementThatFollowsIt() {
    Table.Builder notes = Table.named("Notes").column("Id", ColumnType.STRING).key("Id");
    node.start(withSnapshots().addTable(notes.build()));
    Outcome poison = commit(load(trade("a", 1)));
    start(withSnapshots().addTable(notes.publishChanges().build()));
    snapshot();

    feed.resetTo(poison.token());

    assertThat(news()).containsExactly("begin [Notes]", "end 0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changesFromALatePointHaveTheColumnsOfTheirTime(boolean takesSnapshot) {
    node.start(withSnapshots());
    node.run(load(trade("a", 1)));
    if (takesSnapshot) {
      snapshot();
    }
    node.run(load(trade("b", 2)));
    Outcome before = node.run(load(trade("c", 3)));
    node.run(load(trade("d", 4)));
    Table.Builder narrower =
        Table.named("Trades")
            .column("Id", ColumnType.STRING)
            .column("Quantity", ColumnType.INT)
            .key("Id");
    start(
        desk(narrower.publishChanges())
            .dropped("Trades.Reviewed")
            .snapshots(Snapshots.in(repository)));

    assertThat(rowsFrom(before.token()).getFirst()).isEqualTo(trade("d", 4));
  }

  @Test
  void aTrimmedJournalReachesBackToItsOldestSnapshot() {
    start(withSnapshots());
    Outcome old = commit(load(trade("a", 1)));
    news();
    node.journal.trim(0, snapshot().offset());
    assertThat(changesFrom(old.token())).isEmpty();
    commit(load(trade("b", 2)).id("next"));
    news();

    feed.resetTo(old.token());

    assertThat(news()).hasSize(3).startsWith("begin next again");
    assertThat(changesFrom(old.token())).containsExactly("b");
    assertRefused(old.position(), "Segment 0's journal has been trimmed");
  }

  @Test
  void whatAProjectionKeptOfTheJournalBeforeTheSnapshotsIsInReach() {
    start(withSnapshots());
    newsOf(load(trade("a", 1)));
    Outcome poison = commit(load(trade("b", 2)));
    commit(load(trade("c", 3)).id("next"));
    snapshot();
    node.journal.trim(0, feed.workers.getFirst().oldestNeeded());

    feed.resetTo(poison.token());

    assertThat(news()).hasSize(3).startsWith("begin next");
    assertThat(changesFrom(poison.token())).containsExactly("c");
  }

  @Test
  void onceTheCommandStreamWasRecreatedOnlyATimeIsSafeUntilTheNextSnapshot() {
    node.start(withSnapshots());
    commit(load(trade("a", 1)));
    Outcome old = commit(load(trade("b", 1)).id("old"));
    JournalPosition end = folded().place();
    node.kill();
    node.commands = new MemoryCommands("recreated");
    Commit turn = new Commit(List.of(), StreamToken.START, node.commands.identity(), node.time);
    node.journal.claim(0).commit(new CommitWriter(turn, end), List.of());
    node.time = node.time.plusSeconds(1);
    node.send(load(trade("c", 1)));
    node.restart();
    follow(Projection.of(log));

    assertRefused("0:0", "That point is ambiguous, since the command stream was recreated");
    assertThat(changesFrom(node.time.toString())).containsExactly("c");

    snapshot();
    node.send(load(trade("d", 1)));
    node.send(load(trade("e", 1)));
    node.settle();
    assertThat(changesFrom("0:2")).containsExactly("e");
    node.journal.trim(0, snapshotsStart());
    var byId = new StartPointSearch.Wanted(SteppedFeed.wanted(old.position()).point(), old.id());
    assertThat(changesFrom(old.position())).containsExactly("d", "e");
    assertThatThrownBy(() -> StartPointSearch.find(byId, feed.ports))
        .hasMessageContaining("is ambiguous");
  }

  private DatasetBuilder withSnapshots() {
    return desk().snapshots(Snapshots.in(repository));
  }

  private long snapshotsStart() {
    var kept = node.loader.stores().repository(0).orElseThrow().contents().snapshots();
    return kept.getFirst().place().offset();
  }

  private JournalPosition snapshot() {
    try (SegmentView view = node.loader.view(0, Duration.ZERO)) {
      node.loader.stores().repository(0).orElseThrow().take(view.snapshot(), folded(), node.time);
    }
    return folded().place();
  }

  private FoldPosition folded() {
    try (SegmentView view = node.loader.view(0, Duration.ZERO)) {
      return SegmentStore.foldedIn(view.snapshot()).orElseThrow();
    }
  }

  /** The ids of the rows that changed. */
  private List<Object> changesFrom(String point) {
    return rowsFrom(point).stream().map(row -> row.get("Id")).toList();
  }

  private List<Row> rowsFrom(String point) {
    List<Row> rows = new ArrayList<>();
    try (var changes =
        new MergedChanges(feed.ports, Optional.of(SteppedFeed.wanted(point)), false)) {
      for (var event = changes.next(); event.isPresent(); event = changes.next()) {
        if (event.get() instanceof RowChanged change) {
          rows.add(change.row());
        }
      }
    }
    return rows;
  }

  private void assertRefused(String point, String why) {
    assertThatThrownBy(() -> feed.resetTo(point)).hasMessageStartingWith(why);
    assertThatThrownBy(() -> changesFrom(point)).hasMessageStartingWith(why);
  }
}
