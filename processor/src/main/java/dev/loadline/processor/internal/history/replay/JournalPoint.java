package dev.loadline.processor.internal.history.replay;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.journal.fold.JournalIndex;
import dev.loadline.processor.internal.journal.fold.StoredAnswers;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A moment between two of a segment's answers. */
public sealed interface JournalPoint {

  /**
   * Whether an answer comes after the point.
   *
   * @param token the segment's, just after the answer
   */
  boolean precedes(StreamToken token, Instant time);

  /**
   * The entry of the first kept answer after the point, from this entry on. It looks at each, since
   * a clock may have been set back.
   */
  default OptionalLong firstAnswerAfter(long from, JournalIndex index) {
    Optional<StoredAnswers.Numbered> answer = index.answerFrom(from);
    for (; answer.isPresent(); answer = index.answerFrom(answer.get().entry() + 1)) {
      StoredAnswers.Kept kept = answer.get().kept();
      if (precedes(StreamToken.parse(OutcomeJson.read(kept.outcome()).token()), kept.time())) {
        return OptionalLong.of(answer.get().entry());
      }
    }
    return OptionalLong.empty();
  }

  /** Whether it names a command that the token has yet to reach. */
  default boolean isAheadOf(StreamToken token) {
    return this instanceof Before(List<StreamPosition> next)
        && next.stream().anyMatch(at -> at.offset() > token.nextOffset(at.partition()));
  }

  /** Before everything. */
  record Start() implements JournalPoint {
    @Override
    public boolean precedes(StreamToken token, Instant time) {
      return true;
    }
  }

  /**
   * Just before the commands at these positions. A token is the positions of the next commands, so
   * the two forms are one. A partition that is not named does not count.
   */
  record Before(List<StreamPosition> next) implements JournalPoint {
    @Override
    public boolean precedes(StreamToken token, Instant time) {
      return next.stream().anyMatch(at -> token.nextOffset(at.partition()) > at.offset());
    }
  }

  /** Just before the first operation that began at this time or later. */
  record Time(Instant at) implements JournalPoint {
    @Override
    public boolean precedes(StreamToken token, Instant time) {
      return !time.isBefore(at);
    }
  }

  /** A command without an id has its position for one, which means the same point either way. */
  static boolean couldBeAnId(String text) {
    return !(parse(text).orElse(null) instanceof Before);
  }

  /** Why a point is refused that reads as start or a time, and is a command's id too. */
  static String ambiguity(String text) {
    return "The point %s is ambiguous, since a command has that id. Nothing was changed. For that command, give its position, which loadline history shows. Otherwise write start as 0:0, or the time with another offset."
        .formatted(Names.quote(text));
  }

  /** Empty for a text that can only be a command's id. */
  static Optional<JournalPoint> parse(String text) {
    if (text.equals("start")) {
      return Optional.of(new Start());
    }
    List<String> parts = List.of(text.split(",", -1));
    if (parts.stream().allMatch(StreamPosition::isPosition)) {
      return Optional.of(new Before(parts.stream().map(StreamPosition::parse).toList()));
    }
    try {
      return Optional.of(new Time(OffsetDateTime.parse(text).toInstant()));
    } catch (DateTimeParseException noTime) {
      return Optional.empty();
    }
  }
}
