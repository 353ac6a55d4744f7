package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.plan.Plan;
import dev.loadline.processor.internal.dataset.plan.Plans;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.replay.AnswerHistory;
import dev.loadline.processor.internal.history.replay.Precondition;
import dev.loadline.processor.internal.history.replay.RewindCommand;
import dev.loadline.processor.internal.history.replay.SealCommand;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalEntry.IdUse;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.processor.internal.operation.Cancellation;
import dev.loadline.processor.internal.operation.Operation;
import dev.loadline.processor.internal.operation.OperationResult;
import dev.loadline.processor.internal.operation.SegmentContext;
import dev.loadline.processor.internal.operation.joint.JointPart;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each command its one answer: runs it, repeats an earlier answer, or refuses it. */
record CommandRunner(
    SegmentContext segmentContext,
    Set<StreamPosition> skipped,
    Supplier<RetainedHistory> past,
    Plans plans) {

  /** How a command was answered. {@code ran} says that its time tells of its request's pace. */
  record Given(Outcome outcome, boolean ran) {}

  /** False for a command that is repeated, skipped, or refused for its form, topics or scope. */
  boolean needsRun(IncomingCommand incoming, PendingCommit pendingCommit) {
    return earlierAnswer(incoming, pendingCommit).isEmpty() && isRunnable(incoming);
  }

  /** Adds the answer to the group. It throws only for a fault of the machine. */
  Given answer(
      IncomingCommand incoming,
      StreamToken token,
      PendingCommit pendingCommit,
      SeriesPlanner series) {
    Cancellation cancellation = segmentContext.activity().cancellation();
    cancellation.requireNotGivenUp();
    segmentContext.triggerMemory().begin(pendingCommit.nextSequence());
    series.begin(incoming.position(), pendingCommit.nextSequence());
    JointPart joint = incoming.joint();
    Instant time =
        joint != null ? joint.time() : segmentContext.clock().wall().truncatedTo(ChronoUnit.MICROS);
    String id = incoming.id();
    Optional<StoredAnswers.Kept> earlier = earlierAnswer(incoming, pendingCommit);
    String fingerprint =
        incoming.parsed() instanceof ParsedCommand.Valid valid ? valid.fingerprint() : "";

    OutcomeMaker maker = new OutcomeMaker(segmentContext, incoming, token);
    List<Step> steps = List.of();
    Outcome outcome;
    boolean cancelled = false;
    Outcome first = earlier.map(kept -> OutcomeJson.read(kept.outcome())).orElse(null);
    if (first != null
        && incoming.parsed() instanceof ParsedCommand.Valid valid
        && valid.repeats(earlier.orElseThrow().fingerprint(), first)) {
      // The other segments of a joint command go by this, and do not parse its rows.
      fingerprint = earlier.orElseThrow().fingerprint();
      outcome = maker.repeated(first);
    } else {
      Optional<OperationResult> finished =
          cancellation.run(
              incoming.position(),
              token,
              () -> effectOf(incoming, earlier, token, time, pendingCommit, series));
      cancelled = finished.isEmpty();
      OperationResult effect =
          finished
              .map(whole -> joint == null ? whole : joint.share(whole, segmentContext.dataset()))
              .orElseGet(() -> cancelled(incoming));
      steps = effect.steps();
      outcome = maker.outcome(time, effect);
    }

    boolean committed = !outcome.failed() && outcome.diff() == null;
    IdUse idUse = earlier.isPresent() ? IdUse.NONE : committed ? IdUse.USED_UP : IdUse.LATEST;
    byte[] json = OutcomeJson.write(outcome);

    pendingCommit.add(
        new JournalEntry.Answer(
            pendingCommit.nextSequence(),
            id,
            idUse,
            fingerprint,
            time,
            json,
            committed ? steps : List.of(),
            committed ? List.of() : steps),
        new PublishedOutcome(id, Outcomes.published(outcome, json)));
    boolean changesStay = committed && !steps.isEmpty();
    series.end(changesStay);
    if (changesStay) {
      segmentContext.triggerMemory().keep();
    }
    boolean ran = earlier.isEmpty() && !cancelled && (!outcome.failed() || isRunnable(incoming));
    return new Given(outcome, ran);
  }

  private Optional<StoredAnswers.Kept> earlierAnswer(
      IncomingCommand incoming, PendingCommit pendingCommit) {
    return incoming
        .parsed()
        .ownId()
        .flatMap(id -> pendingCommit.committedAnswerTo(id, segmentContext.clock().trusted()));
  }

  private boolean isRunnable(IncomingCommand incoming) {
    return incoming.parsed() instanceof ParsedCommand.Valid valid
        && incoming.refusal().isEmpty()
        && (!Request.takesTopics(valid.command().operation())
            || Request.fitsTopicsAndScope(valid.command(), segmentContext.dataset()));
  }

  private OperationResult effectOf(
      IncomingCommand incoming,
      Optional<StoredAnswers.Kept> earlier,
      StreamToken token,
      Instant time,
      PendingCommit pendingCommit,
      SeriesPlanner series) {
    if (!incoming.refusal().isEmpty()) {
      return OperationResult.failure(incoming.refusal());
    }
    return switch (incoming.parsed()) {
      case ParsedCommand.Invalid invalid -> OperationResult.failure(List.of(invalid.error()));
      case ParsedCommand.Valid ignored when earlier.isPresent() ->
          failure(
              ErrorCode.ID_REUSED,
              "The id %s was used at %s by a different command. Nothing was changed. Give this one an id of its own."
                  .formatted(Names.quote(incoming.id()), earlier.get().time()));
      case ParsedCommand.Valid valid -> run(valid, incoming, token, time, pendingCommit, series);
    };
  }

  private OperationResult run(
      ParsedCommand.Valid valid,
      IncomingCommand incoming,
      StreamToken token,
      Instant time,
      PendingCommit pendingCommit,
      SeriesPlanner series) {
    RewindCommand rewind =
        new RewindCommand(valid.command(), incoming.id(), incoming.parts(), token, time);
    Supplier<OperationResult> work =
        () -> run(rewind, valid.watchParameters(), incoming.joint(), pendingCommit, series);
    try {
      return valid.command().ifUnchangedSince().isEmpty()
          ? work.get()
          : new Precondition(
                  rewind, segmentContext, history(pendingCommit), pendingCommit.transaction())
              .around(work);
    } catch (LoadException e) {
      return OperationResult.failure(e.errors());
    }
  }

  private OperationResult run(
      RewindCommand rewind,
      WatchParameters watchParameters,
      @Nullable JointPart joint,
      PendingCommit pendingCommit,
      SeriesPlanner series) {
    Command command = rewind.command();
    StoreTransaction present = pendingCommit.transaction();
    if (command.point().isPresent()) {
      return rewind.run(segmentContext, history(pendingCommit), present);
    }
    Seal.Origin origin = Seal.Origin.of(command, rewind.id(), rewind.token(), rewind.time());
    if (SealCommand.isOne(command.operation())) {
      return new SealCommand(command, origin).run(segmentContext, present);
    }
    Optional<OperationResult> ofState =
        segmentContext.state().run(segmentContext, command, watchParameters, present);
    if (ofState.isPresent()) {
      return ofState.get();
    }
    Request request = Request.check(command, watchParameters, segmentContext.dataset());
    Plan plan = plans.of(request.topics());
    return new Operation(
            segmentContext,
            request,
            origin,
            present,
            pendingCommit.schema().staleness(),
            joint == null ? series.deliveries(request, plan, pendingCommit) : joint.deliveries())
        .run(plan);
  }

  private AnswerHistory history(PendingCommit pendingCommit) {
    return new AnswerHistory(past, pendingCommit.store(), pendingCommit.entries());
  }

  static OperationResult cancelled(IncomingCommand incoming) {
    return failure(
        ErrorCode.CANCELLED,
        "An operator cancelled this command. Nothing was changed%s. To run it, send it again."
            .formatted(incoming.parts() > 1 && incoming.joint() == null ? " in this segment" : ""));
  }

  private static OperationResult failure(ErrorCode code, String message) {
    return OperationResult.failure(List.of(LoadError.of(code, message)));
  }
}
