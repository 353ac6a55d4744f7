package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitWriter;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.store.internal.rocks.StagedWrite;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Commits: first to the journal, and only then to the store, which so is never ahead of it. */
record Committer(
    JournalClaim journal, SegmentStore store, StreamIdentity commands, LoaderPorts ports) {

  /** From this size on, the rows are staged in the store while they are sent to the journal. */
  private static final long WORTH_A_THREAD_BYTES = 1 << 20;

  /** For entries that answer no command. */
  void commit(List<JournalEntry> entries, StreamToken token) {
    commit(entries, List.of(), token);
  }

  void commit(List<JournalEntry> entries, List<PublishedOutcome> outcomes, StreamToken token) {
    Commit commit = commitOf(entries, token);
    long bytes = commit.changes().stream().mapToLong(Change::packedBytes).sum();
    commit(commit, outcomes, bytes, () -> store.stage(commit));
  }

  void commit(PendingCommit answers, StreamToken token) {
    commit(
        commitOf(answers.entries(), token),
        answers.outcomes(),
        answers.packedBytes(),
        () -> store.stage(answers.transaction().view()));
  }

  Commit commitOf(List<JournalEntry> entries, StreamToken token) {
    return new Commit(entries, token, commands, ports.clock().trusted());
  }

  private void commit(
      Commit commit, List<PublishedOutcome> outcomes, long bytes, Supplier<StagedWrite> stage) {
    CompletableFuture<StagedWrite> staging =
        bytes < WORTH_A_THREAD_BYTES
            ? CompletableFuture.completedFuture(stage.get())
            : CompletableFuture.supplyAsync(stage, ports.tasks());
    try {
      JournalPosition end = append(commit, outcomes);
      store.fold(commit, staging.join(), journal.identity(), end);
    } finally {
      staging.thenAccept(StagedWrite::close).handle((closed, neverStaged) -> true).join();
    }
  }

  private JournalPosition append(Commit commit, List<PublishedOutcome> outcomes) {
    CommitWriter records = new CommitWriter(commit, store.place());
    return records.end(endOf(journal.commit(records, outcomes)));
  }

  /** The offset after a transaction's records. Any other result ends the claim. */
  static long endOf(CommitResult result) {
    return switch (result) {
      case CommitResult.Committed(long nextOffset) -> nextOffset;
      case CommitResult.Fenced ignored ->
          throw new SegmentFault(
              "Another node has claimed the segment, so this one's commit was refused. It claims again only if the nodes agree that the segment is still its own.");
      case CommitResult.Unknown(Exception cause) ->
          throw new SegmentFault("A commit's result is unknown; the journal will tell.", cause);
    };
  }
}
