package dev.loadline.processor.internal.history.backup;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.rocks.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The commands that a backup's segments remember, each as one outcome, in the order of their time.
 */
final class OldHistory {

  /** {@code kept} is one part's, for the id, the fingerprint and the time. */
  record OldCommand(StoredAnswers.Kept kept, Outcome outcome) {}

  private record Head(StoredAnswers.Kept kept, Iterator<StoredAnswers.Kept> rest) {}

  private OldHistory() {}

  static void forEach(List<Snapshot> segments, Consumer<OldCommand> commands) {
    Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(head -> head.kept.time()));
    segments.forEach(segment -> advance(new StoredAnswers(segment).all(), heads));
    Map<String, List<OldCommand>> incomplete = new LinkedHashMap<>();
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      Outcome part = OutcomeJson.read(head.kept.outcome());
      String name = part.position() + " " + part.id();
      List<OldCommand> parts = incomplete.computeIfAbsent(name, first -> new ArrayList<>());
      parts.add(new OldCommand(head.kept, part));
      if (parts.size() >= part.parts()) {
        incomplete.remove(name);
        commands.accept(merged(parts));
      }
      advance(head.rest, heads);
    }
    incomplete.values().forEach(parts -> commands.accept(merged(parts)));
  }

  /** A command that failed in a segment has not used its id up, and runs again if it is resent. */
  private static OldCommand merged(List<OldCommand> parts) {
    return new OldCommand(
        parts.stream()
            .map(OldCommand::kept)
            .min(Comparator.comparing(StoredAnswers.Kept::usedUp))
            .orElseThrow(),
        Outcomes.merge(parts.stream().map(OldCommand::outcome).toList()));
  }

  private static void advance(Iterator<StoredAnswers.Kept> answers, Queue<Head> heads) {
    if (answers.hasNext()) {
      heads.add(new Head(answers.next(), answers));
    }
  }
}
