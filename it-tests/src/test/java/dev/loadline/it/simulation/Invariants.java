package dev.loadline.it.simulation;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.port.PublishedOutcome;
import dev.loadline.processor.internal.read.AnswerQuery;
import dev.loadline.processor.internal.read.SegmentView;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.query.ViewTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the journal, the outcomes and the stores to the promises, with the model as the truth. */
final class Invariants implements AutoCloseable {

  /** How far one segment's journal and outcomes have been checked. */
  private static final class Checked {
    final CommitReader commits;
    final Map<Long, Long> tokensByRecord = new HashMap<>(Map.of(0L, 0L));
    final List<Outcome> outcomes = new ArrayList<>();
    long journalledAnswers;
    long token;

    Checked(JournalTail records) {
      commits = new CommitReader(records, JournalPosition.START);
    }
  }

  private final World world;
  private final SimulationTrace trace;
  private final SimulationModel model;
  private final Consumer<Outcome> listener;
  private final Scratch scratch;
  private final List<Checked> segments;
  private int outcomesSeen;

  Invariants(World world, SimulationModel model, Consumer<Outcome> listener, Path scratchFile) {
    this.world = world;
    this.trace = world.trace;
    this.model = model;
    this.listener = listener;
    scratch = new Scratch(scratchFile, new MemoryBudget(1 << 24), new MemoryBudget(1 << 24));
    segments =
        IntStream.range(0, world.segments)
            .mapToObj(segment -> new Checked(world.journal.follow(segment, 0)))
            .toList();
  }

  /** Checks what has been committed since the last call. */
  void checkJournal() {
    for (PublishedOutcome published : world.journal.outcomesAfter(outcomesSeen)) {
      outcomesSeen++;
      Outcome outcome = OutcomeJson.read(published.json());
      trace.note(
          "outcome %s in segment %s"
              .formatted(SimulationModel.Answer.in(outcome), outcome.segment()));
      if (outcome.duplicate()) {
        trace.met("a resent command");
      }
      eachCommandHasItsOneAnswer(outcome);
      listener.accept(outcome);
    }
    for (int segment = 0; segment < segments.size(); segment++) {
      checkCommits(segment);
    }
  }

  /** Checks a store, which may be an owner's, a zombie's, a standby's or one fresh from a crash. */
  void checkStore(String whose, int segment, SegmentView view) {
    Map<String, List<Row>> rows = rowsIn(view);
    long token = tokenOf(view);
    List<Map<String, List<Row>>> states = model.states(segment);
    boolean asAtItsToken = token < states.size() && rows.equals(states.get((int) token));
    trace.require(
        Promise.ATOMIC,
        asAtItsToken || states.contains(rows),
        () ->
            whose
                + " holds rows that no series of whole operations leaves: "
                + differences(rows, states.get((int) Math.min(token, states.size() - 1))));
    JournalPosition place =
        SegmentStore.foldedIn(view.snapshot())
            .map(FoldPosition::place)
            .orElse(JournalPosition.START);
    trace.require(
        Promise.STORE_IS_THE_FOLD,
        Objects.equals(segments.get(segment).tokensByRecord.get(place.record()), token),
        () ->
            "%s is at %s with the token %s, where no commit of the journal ends."
                .formatted(whose, place, token));
    trace.require(
        Promise.STORE_IS_THE_FOLD,
        asAtItsToken,
        () ->
            "%s has the token %s, but the rows of the token %s."
                .formatted(whose, token, states.lastIndexOf(rows)));
  }

  /** Checks a read that the segment's newest owner has let through. */
  void checkRead(String whose, int segment, SegmentView view) {
    List<Outcome> outcomes = segments.get(segment).outcomes;
    if (!outcomes.isEmpty()) {
      Outcome last = outcomes.getLast();
      trace.require(
          Promise.READ_YOUR_OUTCOME,
          tokenOf(view) > SimulationModel.Answer.in(last).offset()
              && view.ask(new AnswerQuery(last.id())).kept().isPresent(),
          () ->
              "%s is read at %s, after the outcome of %s."
                  .formatted(whose, tokenOf(view), last.position()));
    }
  }

  /** The token of the segment's last commit, as the next offset to read. */
  long journalToken(int segment) {
    return segments.get(segment).token;
  }

  static long tokenOf(SegmentView view) {
    return SegmentStore.foldedIn(view.snapshot()).map(at -> at.token().nextOffset(0)).orElse(0L);
  }

  @Override
  public void close() {
    scratch.close();
  }

  private void eachCommandHasItsOneAnswer(Outcome outcome) {
    List<Outcome> earlier = segments.get(outcome.segment()).outcomes;
    List<SimulationModel.Answer> due = model.answers(outcome.segment());
    SimulationModel.Answer given = SimulationModel.Answer.in(outcome);
    SimulationModel.Answer expected = earlier.size() < due.size() ? due.get(earlier.size()) : null;
    earlier.add(outcome);
    trace.require(
        promiseAtStake(given, expected),
        given.meets(expected),
        () ->
            "segment %s gave %s, where %s was due. %s"
                .formatted(outcome.segment(), given, expected, outcome.errors()));
    trace.require(
        Promise.NEVER_SILENT,
        outcome.errors().stream().noneMatch(error -> error.message().isBlank()),
        () -> "the outcome of " + outcome.position() + " names no cause.");
  }

  private static Promise promiseAtStake(
      SimulationModel.Answer given, SimulationModel.@Nullable Answer expected) {
    if (expected == null || given.offset() < expected.offset()) {
      return Promise.EXACTLY_ONCE;
    }
    boolean aboutIds =
        Stream.of(given, expected)
            .map(SimulationModel.Answer::verdict)
            .anyMatch(Set.of("DUPLICATE", "ID_REUSED")::contains);
    return given.offset() == expected.offset() && aboutIds
        ? Promise.EXACTLY_ONCE
        : Promise.NEVER_SILENT;
  }

  private void checkCommits(int segment) {
    Checked checked = segments.get(segment);
    try {
      while (checked.commits.hasNext()) {
        tokenPassesWhatIsAnswered(segment, checked.commits.next(scratch));
      }
    } catch (JournalException e) {
      trace.require(Promise.STORE_IS_THE_FOLD, false, () -> "the journal cannot be folded. " + e);
    }
    trace.require(
        Promise.EXACTLY_ONCE,
        checked.journalledAnswers == checked.outcomes.size(),
        () ->
            "segment %s has journalled %s answers, and published %s."
                .formatted(segment, checked.journalledAnswers, checked.outcomes.size()));
  }

  private void tokenPassesWhatIsAnswered(int segment, Commit commit) {
    Checked checked = segments.get(segment);
    long token = commit.token().nextOffset(0);
    checked.journalledAnswers +=
        commit.entries().stream()
            .filter(
                entry ->
                    entry instanceof JournalEntry.Answer answer && !answer.id().equals("backfill"))
            .count();
    long passed = model.answers(segment).stream().filter(due -> due.offset() < token).count();
    trace.require(
        Promise.TOKENS_MOVE_BY_TRIGGER,
        token >= checked.token
            && token <= world.commands.end()
            && passed == checked.journalledAnswers,
        () ->
            "segment %s's token went from %s to %s, past %s of its commands, of which %s are answered."
                .formatted(segment, checked.token, token, passed, checked.journalledAnswers));
    checked.token = token;
    checked.tokensByRecord.put(checked.commits.place().record(), token);
  }

  private static List<String> differences(Map<String, List<Row>> rows, Map<String, List<Row>> due) {
    return SimulatedDataset.TABLES.stream()
        .filter(table -> !rows.get(table).equals(due.get(table)))
        .map(
            table ->
                "%s has %s, where its token calls for %s"
                    .formatted(table, rows.get(table), due.get(table)))
        .toList();
  }

  private static Map<String, List<Row>> rowsIn(SegmentView view) {
    Tables tables = new ViewTables(view.catalog(), view.snapshot());
    Set<String> known =
        view.catalog().layouts().stream()
            .map(layout -> layout.table().name())
            .collect(Collectors.toSet());
    Map<String, List<Row>> rows = new TreeMap<>();
    SimulatedDataset.TABLES.forEach(
        table ->
            rows.put(
                table,
                known.contains(table)
                    ? tables.query(table).list().stream()
                        .map(SimulatedDataset::inFirstSchema)
                        .toList()
                    : List.of()));
    return rows;
  }
}
