package dev.loadline.processor.internal.vote;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * Where one joint command stands. Each vote makes a new ballot, and a decided one never changes.
 */
public sealed interface Ballot {

  /** A segment's yes, with the rows that came with it, by their addressee. */
  record Prepared(Vote.Yes yes, Map<Integer, Parcel> parcels) {}

  /** The coordinator has yet to read the sources, or has to again. */
  record Unopened() implements Ballot {}

  /**
   * The coordinator's part is prepared.
   *
   * @param parts by segment, in the order of their votes
   */
  record Open(long attempt, SequencedMap<Integer, Prepared> parts) implements Ballot {

    public Prepared coordinators() {
      return parts.firstEntry().getValue();
    }

    Ballot with(int segment, Prepared part, int segments) {
      Map<String, String> expected = coordinators().yes.digests();
      if (!part.yes.digests().equals(expected)) {
        return new Refused(List.of(disagreement(segment, expected, part.yes.digests())));
      }
      SequencedMap<Integer, Prepared> more = new LinkedHashMap<>(parts);
      more.putIfAbsent(segment, part);
      return more.size() == segments ? new Agreed(more) : new Open(attempt, more);
    }

    private LoadError disagreement(
        int segment, Map<String, String> expected, Map<String, String> found) {
      String subject =
          Stream.concat(expected.keySet().stream(), found.keySet().stream())
              .filter(name -> !Objects.equals(expected.get(name), found.get(name)))
              .findFirst()
              .orElseThrow();
      return LoadError.of(
          ErrorCode.SEGMENTS_DISAGREE,
          "Segments %s and %s disagree on %s. Nothing was changed. Code that writes a reference table runs in every segment, so it may use neither a clock nor chance, nor anything outside the transaction."
              .formatted(parts.firstEntry().getKey(), segment, subject));
    }
  }

  /** Every segment's part is prepared, and each commits its own. */
  record Agreed(Map<Integer, Prepared> parts) implements Ballot {}

  /** No segment changes anything, and the coordinator answers with these errors. */
  record Refused(List<LoadError> errors) implements Ballot {}

  default boolean isDecided() {
    return this instanceof Agreed || this instanceof Refused;
  }
}
