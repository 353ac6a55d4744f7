package dev.loadline.processor.internal.read;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.command.json.Outcomes;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What the segments keep under one id, put together into one outcome. */
final class KeptOutcomes {

  private record Part(StoredAnswers.Kept kept, Outcome outcome) {}

  private static final Comparator<Part> IN_STREAM_ORDER =
      Comparator.comparingLong(
          part -> StreamToken.START.offsetsTo(StreamToken.parse(part.outcome.token())));

  private final List<Part> parts = new ArrayList<>();
  private final List<StreamToken> tokens = new ArrayList<>();

  /** Takes what each segment has found, in order. */
  KeptOutcomes(List<AnswerQuery.Found> segments) {
    for (AnswerQuery.Found segment : segments) {
      tokens.add(segment.token());
      segment.kept().ifPresent(kept -> parts.add(new Part(kept, OutcomeJson.read(kept.outcome()))));
    }
  }

  /**
   * The first command that used the id up, or else the newest under it. A segment cannot refuse an
   * id that only others know, so the errors name any later command that committed under it. Empty
   * while a segment has still to answer, since its part may fail, and its rows are old.
   */
  Optional<Outcome> outcome() {
    List<Part> committed =
        parts.stream().filter(part -> part.kept.usedUp()).sorted(IN_STREAM_ORDER).toList();
    return committed.stream()
        .findFirst()
        .or(() -> parts.stream().max(Comparator.comparing(part -> part.kept.time())))
        .flatMap(one -> wholeOf(one).map(whole -> withReuses(whole, one, committed)));
  }

  /** That of the command at one position. */
  Optional<Outcome> outcomeAt(String position) {
    return parts.stream()
        .filter(part -> part.outcome.position().equals(position))
        .findFirst()
        .flatMap(this::wholeOf)
        .filter(whole -> whole.position().equals(position));
  }

  private Optional<Outcome> wholeOf(Part one) {
    return Optional.of(partsOfTheSameCommand(one.kept))
        .filter(this::areFinal)
        .map(found -> Outcomes.merge(found.stream().map(Part::outcome).toList()));
  }

  private static Outcome withReuses(Outcome whole, Part first, List<Part> committed) {
    List<String> others =
        committed.stream()
            .filter(part -> !part.kept.fingerprint().equals(first.kept.fingerprint()))
            .map(part -> part.outcome.position())
            .distinct()
            .toList();
    return others.isEmpty()
        ? whole
        : Outcomes.withError(
            whole,
            LoadError.of(
                ErrorCode.ID_REUSED,
                "This is the first command with the id %s. A different one took it again and was committed in another segment, at %s. Ask for that by its position, and give each command an id of its own."
                    .formatted(Names.quote(whole.id()), Names.list(others))));
  }

  private List<Part> partsOfTheSameCommand(StoredAnswers.Kept one) {
    return parts.stream()
        .filter(part -> part.kept.fingerprint().equals(one.fingerprint()))
        .toList();
  }

  private boolean areFinal(List<Part> found) {
    return found.stream().allMatch(part -> isAnsweredEverywhere(part.outcome, found));
  }

  /** A part that committed stands for every later sending too. A failed one may be replaced. */
  private boolean isAnsweredEverywhere(Outcome sending, List<Part> found) {
    StreamPosition position = StreamPosition.parse(sending.position());
    Set<Integer> answered = new HashSet<>();
    for (Part part : found) {
      if (part.kept.usedUp() || hasPassed(part.outcome.segment(), position)) {
        answered.add(part.outcome.segment());
      }
    }
    // A segment that knows the id as another command's keeps no part of this one.
    return answered.size() >= sending.parts()
        || IntStream.range(0, tokens.size())
            .allMatch(segment -> answered.contains(segment) || hasPassed(segment, position));
  }

  private boolean hasPassed(int segment, StreamPosition position) {
    return tokens.get(segment).nextOffset(position.partition()) > position.offset();
  }
}
