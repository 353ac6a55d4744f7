package dev.loadline.processor.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.internal.memory.MemoryJournal;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.source.Records;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A journal whose next commit, and whose reads, a test can meddle with. */
final class UnreliableJournal implements Journal {

  /** Stands in for one commit, and may run the real one. */
  interface Meddling {
    CommitResult around(Supplier<CommitResult> commit);
  }

  MemoryJournal real = new MemoryJournal("journal");
  Consumer<List<JournalRecord>> damage = records -> {};
  final Deque<Meddling> nextCommits = new ArrayDeque<>();

  /** How many outcomes each commit had, of those that had any. */
  final List<Integer> groupSizes = new ArrayList<>();

  static CommitResult unknown() {
    return new CommitResult.Unknown(new IOException("the broker did not answer"));
  }

  static CommitResult unknownButCommitted(Supplier<CommitResult> commit) {
    assertThat(commit.get()).isInstanceOf(CommitResult.Committed.class);
    return unknown();
  }

  @Override
  public JournalClaim claim(int segment) {
    return new MeddledClaim(real.claim(segment));
  }

  @Override
  public SchemaLog schemas() {
    return real.schemas();
  }

  @Override
  public StreamIdentity identity() {
    return real.identity();
  }

  @Override
  public JournalTail follow(int segment, long fromOffset) {
    return real.follow(segment, fromOffset);
  }

  @Override
  public long oldest(int segment) {
    return real.oldest(segment);
  }

  @Override
  public void trim(int segment, long beforeOffset) {
    real.trim(segment, beforeOffset);
  }

  private final class MeddledClaim implements JournalClaim {

    private final JournalClaim claim;

    MeddledClaim(JournalClaim claim) {
      this.claim = claim;
    }

    @Override
    public StreamIdentity identity() {
      return claim.identity();
    }

    @Override
    public Reader read(long fromOffset) {
      List<JournalRecord> records = new ArrayList<>();
      try (Reader reader = claim.read(fromOffset)) {
        reader.forEachRemaining(records::add);
      }
      damage.accept(records);
      return MemoryJournal.readerOf(records);
    }

    @Override
    public CommitResult commit(Records records, List<PublishedOutcome> outcomes) {
      if (!outcomes.isEmpty()) {
        groupSizes.add(outcomes.size());
      }
      Meddling meddling = nextCommits.isEmpty() ? Supplier::get : nextCommits.pop();
      return meddling.around(() -> claim.commit(records, outcomes));
    }

    @Override
    public void close() {
      claim.close();
    }
  }
}
