package dev.loadline.app.internal.infer;

import dev.loadline.store.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the fewest columns that tell rows apart. An amount can do that by chance, so it looks among
 * ids and times first, then among names too, and only then among quantities.
 */
final class KeySearch {

  private static final int MOST_COMBINED = 4;
  private static final int MOST_CANDIDATES = 24;

  /** How likely a column is to be meant as a part of the key, the likeliest first. */
  enum Role {
    ID,
    TIME,
    NAME,
    COUNT,
    AMOUNT;

    static Role of(String name, ColumnType type, boolean comesFirst) {
      return switch (type.kind()) {
        case DATE, TIMESTAMP, INSTANT -> TIME;
        case STRING -> ColumnNames.isLikeId(name) ? ID : NAME;
        case INT, LONG -> {
          if (ColumnNames.isLikeId(name)) {
            yield ID;
          }
          yield ColumnNames.isLikePosition(name) ? TIME : comesFirst ? NAME : COUNT;
        }
        default -> AMOUNT;
      };
    }
  }

  /** A column that is never empty, by its place in the rows. */
  record Candidate(int place, Role role) {}

  private final Uniqueness uniqueness;
  private final List<Integer> given;

  /** The {@code given} columns are a part of every key. */
  KeySearch(Uniqueness uniqueness, List<Integer> given) {
    this.uniqueness = uniqueness;
    this.given = given;
  }

  /** The key's places, the given ones first. The candidates are in the order of their places. */
  Optional<List<Integer>> among(List<Candidate> candidates) {
    if (!isKey(candidates)) {
      return Optional.empty();
    }
    for (Role last : List.of(Role.TIME, Role.NAME, Role.COUNT, Role.AMOUNT)) {
      List<Candidate> pool =
          candidates.stream()
              .filter(candidate -> candidate.role.compareTo(last) <= 0)
              .sorted(Comparator.comparing(candidate -> candidate.role != Role.ID))
              .toList();
      // Without an id, a time has no better claim than a name.
      boolean premature = last == Role.TIME && (pool.isEmpty() || pool.getFirst().role != Role.ID);
      if (!premature && isKey(pool)) {
        return Optional.of(places(smallest(pool)));
      }
    }
    return Optional.empty();
  }

  private List<Candidate> smallest(List<Candidate> pool) {
    // The given columns are taken alone only if no other is at hand: a later file may have more
    // rows.
    for (int size = 1; size <= Math.min(MOST_COMBINED, pool.size()); size++) {
      int reach = size == 1 ? pool.size() : Math.min(pool.size(), MOST_CANDIDATES);
      Optional<List<Candidate>> key = extend(List.of(), pool.subList(0, reach), size);
      if (key.isPresent()) {
        return key.get();
      }
    }
    List<Candidate> key = new ArrayList<>(pool);
    for (Candidate candidate : pool.reversed()) {
      if (isKey(key.stream().filter(other -> !other.equals(candidate)).toList())) {
        key.remove(candidate);
      }
    }
    return key;
  }

  private Optional<List<Candidate>> extend(List<Candidate> chosen, List<Candidate> rest, int size) {
    if (chosen.size() == size) {
      return Optional.of(chosen).filter(this::isKey);
    }
    for (int i = 0; i < rest.size(); i++) {
      List<Candidate> longer = Stream.concat(chosen.stream(), Stream.of(rest.get(i))).toList();
      Optional<List<Candidate>> key = extend(longer, rest.subList(i + 1, rest.size()), size);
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
