package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.journal.ImportedAnswers;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Migration;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.Optional;

/** An answer in the journal, with its outcome read. */
record RecordedAnswer(Outcome outcome, List<Step> steps) {

  /** With its steps in today's layouts. */
  static RecordedAnswer of(JournalEntry.Answer answer, Migration migration) {
    return new RecordedAnswer(
        OutcomeJson.read(answer.outcome()), migration.present(answer.steps()));
  }

  boolean comesAfter(JournalPoint point) {
    return ImportedAnswers.numberOf(outcome).isEmpty()
        && point.precedes(StreamToken.parse(outcome.token()), outcome.time());
  }

  /** What was asked, unless it failed, was a dry run, or only repeated an earlier answer. */
  Optional<Outcome.Request> committed() {
    return Optional.ofNullable(outcome.command())
        .filter(asked -> !outcome.failed() && !outcome.duplicate() && !asked.dryRun());
  }

  List<Step> steps(Step.Kind kind) {
    return steps.stream().filter(step -> step.kind() == kind).toList();
  }

  static List<Change> changes(Step step) {
    return step.changes().stream().map(Step.Applied::change).toList();
  }
}
