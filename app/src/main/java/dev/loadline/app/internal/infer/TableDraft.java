package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.infer.ColumnSurvey.Verdict;
import dev.loadline.app.internal.infer.KeySearch.Candidate;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The table that a survey suggests.
 *
 * @param keyHolds if not, {@code key} is only the nearest thing to one
 * @param partitionBy the column that the date in the paths fills
 * @param leftOut the fields that no column can hold
 */
record TableDraft(
    List<Column> columns,
    List<String> key,
    boolean keyHolds,
    @Nullable String partitionBy,
    List<String> leftOut,
    long rows) {

  private static final String DATE_COLUMN = "AsOfDate";

  /**
   * One column.
   *
   * @param field its name in the files
   * @param optional whether some records or files lack it
   */
  record Column(String name, String field, Verdict verdict, boolean optional) {

    boolean isRenamed() {
      return !Names.fold(name).equals(Names.fold(field));
    }
  }

  static TableDraft of(TableSurvey survey, boolean dated) {
    List<ColumnSurvey> surveyed = survey.columns();
    Set<String> taken =
        surveyed.stream()
            .map(column -> Names.fold(column.field()))
            .collect(Collectors.toCollection(HashSet::new));
    Map<Integer, Column> columns = new LinkedHashMap<>();
    List<Integer> given = dated ? List.of(placeOfDate(survey)) : List.of();
    if (given.contains(surveyed.size())) {
      String name = ColumnNames.claim(DATE_COLUMN, taken);
      Verdict date = new Verdict(ColumnType.DATE, "from the file's path", false);
      columns.put(surveyed.size(), new Column(name, name, date, false));
    }
    List<String> leftOut = new ArrayList<>();
    List<Candidate> candidates = new ArrayList<>();
    for (int place = 0; place < surveyed.size(); place++) {
      ColumnSurvey own = surveyed.get(place);
      if (own.fitsNoColumn()) {
        leftOut.add(own.field());
        continue;
      }
      Column column = column(own, survey.isSometimesAbsent(place), taken);
      columns.put(place, column);
      ColumnType type = column.verdict.type();
      if (!survey.isSometimesEmpty(place)
          && !given.contains(place)
          && !type.equals(ColumnType.DOUBLE_ARRAY)) {
        candidates.add(new Candidate(place, KeySearch.Role.of(column.name, type, place == 0)));
      }
    }
    int slots = Math.clamp(Runtime.getRuntime().maxMemory() / 4 / Long.BYTES, 1 << 10, 1 << 24);
    Optional<List<Integer>> key =
        new KeySearch(new Uniqueness(survey.rows(), slots), given).among(candidates);
    List<String> names =
        key.orElseGet(() -> nearestKey(given, candidates, columns)).stream()
            .map(place -> Objects.requireNonNull(columns.get(place)).name)
            .toList();
    return new TableDraft(
        List.copyOf(columns.values()),
        names,
        key.isPresent(),
        dated ? names.getFirst() : null,
        leftOut,
        survey.rows().rows());
  }

  private static Column column(ColumnSurvey survey, boolean optional, Set<String> taken) {
    String name = survey.field().strip();
    if (!Names.isPlain(name)) {
      name = ColumnNames.claim(ColumnNames.plain(name), taken);
    }
    return new Column(name, survey.field(), survey.verdict(), optional);
  }

  /** The column that repeats the date in the paths, if its name can be a placeholder's. */
  private static int placeOfDate(TableSurvey survey) {
    int place = 0;
    for (ColumnSurvey column : survey.columns()) {
      if (column.repeatsPathDate()
          && !survey.isSometimesEmpty(place)
          && column.field().strip().matches("[\\p{L}\\p{N}_. -]+")) {
        break;
      }
      place++;
    }
    return place;
  }

  /** Every column that is never empty, or else the first that can be in a key. */
  private static List<Integer> nearestKey(
      List<Integer> given, List<Candidate> candidates, Map<Integer, Column> columns) {
    List<Integer> key = new ArrayList<>(given);
    candidates.forEach(candidate -> key.add(candidate.place()));
    return !key.isEmpty()
        ? key
        : columns.entrySet().stream()
            .filter(column -> !column.getValue().verdict.type().equals(ColumnType.DOUBLE_ARRAY))
            .map(Map.Entry::getKey)
            .limit(1)
            .toList();
  }
}
