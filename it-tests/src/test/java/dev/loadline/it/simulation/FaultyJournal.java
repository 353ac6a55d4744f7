package dev.loadline.it.simulation;

import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.port.VoteLog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The journal as nodes reach it: through faults, and with a look at their stores in mid-commit. */
final class FaultyJournal implements Journal {

  private final World world;
  private final TurnScheduler stage;
  private final Map<Integer, SimulatedSegment> newestOwners = new HashMap<>();
  private int waits;

  FaultyJournal(World world, TurnScheduler stage) {
    this.world = world;
    this.stage = stage;
  }

  boolean isNewestOwner(SimulatedSegment seat) {
    return seat.equals(newestOwners.get(seat.segment()));
  }

  /** Whether the action went on to wait for the journal, as a worker does that nothing woke. */
  boolean isAwaitedBy(Runnable action) {
    int before = waits;
    action.run();
    return waits > before;
  }

  @Override
  public JournalClaim claim(int segment) {
    stage.reach(FaultPoint.BEFORE_CLAIM);
    JournalClaim claim = new FaultyClaim(world.journal.claim(segment), stage.actor());
    newestOwners.put(segment, stage.actor());
    stage.reach(FaultPoint.AFTER_CLAIM);
    return claim;
  }

  @Override
  public StreamIdentity identity() {
    return world.journal.identity();
  }

  @Override
  public VoteLog votes() {
    return world.journal.votes();
  }

  @Override
  public SchemaLog schemas() {
    return world.journal.schemas();
  }

  @Override
  public JournalTail follow(int segment, long fromOffset) {
    return new FaultyTail(world.journal.follow(segment, fromOffset));
  }

  @Override
  public long oldest(int segment) {
    return world.journal.oldest(segment);
  }

  @Override
  public void trim(int segment, long beforeOffset) {
    world.journal.trim(segment, beforeOffset);
  }

  private final class FaultyClaim implements JournalClaim {

    private final JournalClaim claim;
    private final SimulatedSegment seat;
    private boolean ended;

    FaultyClaim(JournalClaim claim, SimulatedSegment seat) {
      this.claim = claim;
      this.seat = seat;
    }

    @Override
    public StreamIdentity identity() {
      return claim.identity();
    }

    @Override
    public Reader read(long fromOffset) {
      Reader records = claim.read(fromOffset);
      return new Reader() {
        @Override
        public boolean hasNext() {
          return records.hasNext();
        }

        @Override
        public JournalRecord next() {
          stage.reach(FaultPoint.READING_JOURNAL);
          return records.next();
        }

        @Override
        public void close() {
          records.close();
        }
      };
    }

    @Override
    public CommitResult commit(Records records, List<PublishedOutcome> outcomes) {
      if (outcomes.size() > 1) {
        world.trace.met("a group commit");
      }
      List<PublishedOutcome> published = List.copyOf(outcomes);
      return send(records, sent -> claim.commit(sent, published));
    }

    @Override
    public CommitResult vote(Records records) {
      return send(records, claim::vote);
    }

    private CommitResult send(Records records, Function<Records, CommitResult> transaction) {
      world.trace.require(
          Promise.TOKENS_MOVE_BY_TRIGGER,
          !ended,
          () -> seat + " commits on a claim that has ended.");
      List<byte[]> sent = new ArrayList<>();
      records.sendTo(
          record -> {
            sent.add(record);
            stage.reach(FaultPoint.UPLOADING);
          });
      CommitResult result = deliver(() -> transaction.apply(sent::forEach));
      if (!(result instanceof CommitResult.Committed)) {
        ended = true;
        seat.mustStop();
      }
      return result;
    }

    @Override
    public void close() {
      ended = true;
      claim.close();
    }

    private CommitResult deliver(Supplier<CommitResult> commit) {
      seat.check();
      Optional<SimulatedFault> fault = stage.reach(FaultPoint.BEFORE_COMMIT);
      if (fault.equals(Optional.of(SimulatedFault.COMMIT_DELAYED))) {
        world.delayedCommits.add(commit);
      }
      if (fault.isEmpty()) {
        CommitResult result = commit.get();
        if (result instanceof CommitResult.Fenced) {
          world.trace.met("a zombie's commit is fenced");
        }
        seat.check();
        if (stage.reach(FaultPoint.AFTER_COMMIT).isEmpty()) {
          return result;
        }
      }
      return new CommitResult.Unknown(new IOException("the broker did not answer"));
    }
  }

  private final class FaultyTail implements JournalTail {

    private final JournalTail tail;

    FaultyTail(JournalTail tail) {
      this.tail = tail;
    }

    @Override
    public boolean isReady() {
      return tail.isReady();
    }

    @Override
    public boolean hasNext() {
      return tail.hasNext();
    }

    @Override
    public JournalRecord next() {
      stage.reach(FaultPoint.READING_JOURNAL);
      return tail.next();
    }

    @Override
    public long lag() {
      return tail.lag();
    }

    @Override
    public void await(Duration limit) {
      waits++;
    }

    @Override
    public void wakeUp() {}

    @Override
    public void close() {
      tail.close();
    }
  }
}
