package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.infer.ColumnNames.Meaning;
import dev.loadline.store.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds columns that tell rows apart, in later files too. A sample's rows can differ in a column by
 * chance, so without an id the key takes every column that says what the measures are of.
 */
final class KeySearch {

  private static final int MOST_COMBINED = 4;
  private static final int MOST_CANDIDATES = 24;

  /** What a column is to a key. Only the first four can be part of one. */
  enum Role {
    ID,
    /** A time that its name calls a date, a month or the like. */
    PERIOD,
    TIME,
    NAME,
    MEASURE,
    OTHER;

    static Role of(ColumnSurvey column, ColumnType type, boolean comesFirst) {
      Meaning meaning = ColumnNames.meaningOf(column.field());
      boolean isWhole = type.equals(ColumnType.LONG);
      return switch (type.kind()) {
        case DATE, TIMESTAMP, INSTANT -> meaning == Meaning.POSITION ? PERIOD : TIME;
        case BOOLEAN -> OTHER;
        case STRING, LONG ->
            switch (meaning) {
              case ID -> ID;
              case AMOUNT, COUNT -> MEASURE;
              case POSITION -> PERIOD;
              case CODE -> NAME;
              default ->
                  isWhole && !comesFirst
                      ? MEASURE
                      : column.isFreeText() || column.verdict().mayBeAnotherType() ? OTHER : NAME;
            };
        default -> MEASURE;
      };
    }
  }

  /** A column by its place in the rows. */
  record Candidate(int place, Role role) {}

  private final Uniqueness uniqueness;
  private final List<Integer> given;

  /** The {@code given} columns are a part of every key. */
  KeySearch(Uniqueness uniqueness, List<Integer> given) {
    this.uniqueness = uniqueness;
    this.given = given;
  }

  /** The key's places, the given ones first. The columns are in the order of their places. */
  Optional<List<Integer>> among(List<Candidate> columns) {
    List<Candidate> all =
        columns.stream()
            .filter(column -> column.role.compareTo(Role.NAME) <= 0)
            .sorted(Comparator.comparing(column -> column.role != Role.ID))
            .toList();
    if (!isKey(all)) {
      return Optional.empty();
    }
    List<Candidate> idsAndTimes = all.stream().filter(column -> column.role != Role.NAME).toList();
    if (!all.isEmpty() && all.getFirst().role == Role.ID && isKey(idsAndTimes)) {
      return Optional.of(places(smallest(List.of(all.getFirst()), idsAndTimes)));
    }
    List<Candidate> leading =
        columns.stream().takeWhile(column -> column.role != Role.MEASURE).toList();
    boolean hasMeasure = leading.size() < columns.size();
    return Optional.of(
        places(
            smallest(
                hasMeasure
                    ? all.stream()
                        .filter(column -> column.role == Role.PERIOD || leading.contains(column))
                        .toList()
                    : all.stream().limit(1).toList(),
                all)));
  }

  /** The columns that it starts with, and as few more of the pool as it takes. */
  private List<Candidate> smallest(List<Candidate> start, List<Candidate> pool) {
    List<Candidate> rest = pool.stream().filter(column -> !start.contains(column)).toList();
    // The given columns are taken alone only if no other is at hand: a later file may have more
    // rows.
    for (int more = start.isEmpty() ? 1 : 0; more < MOST_COMBINED; more++) {
      Optional<List<Candidate>> key =
          extend(start, rest.subList(0, Math.min(rest.size(), MOST_CANDIDATES)), more);
      if (key.isPresent()) {
        return key.get();
      }
    }
    return pool;
  }

  private Optional<List<Candidate>> extend(List<Candidate> chosen, List<Candidate> rest, int more) {
    if (more == 0) {
      return Optional.of(chosen).filter(this::isKey);
    }
    for (int i = 0; i < rest.size(); i++) {
      List<Candidate> longer = Stream.concat(chosen.stream(), Stream.of(rest.get(i))).toList();
      Optional<List<Candidate>> key = extend(longer, rest.subList(i + 1, rest.size()), more - 1);
      if (key.isPresent()) {
        return key;
      }
    }
    return Optional.empty();
  }

  private boolean isKey(List<Candidate> columns) {
    List<Integer> places = places(columns);
    return !places.isEmpty() && uniqueness.holds(places);
  }

  private List<Integer> places(List<Candidate> columns) {
    return Stream.concat(given.stream(), columns.stream().map(Candidate::place).sorted()).toList();
  }
}
