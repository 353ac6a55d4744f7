package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.infer.ColumnSurvey.Verdict;
import dev.loadline.app.internal.infer.KeySearch.Candidate;
import dev.loadline.app.internal.infer.KeySearch.Role;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The table that a survey suggests. */
final class TableDraft {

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

  /** The columns that tell where a row came from, and so make a key where nothing else does. */
  record Origin(String file, String row) {}

  private final TableSurvey survey;
  private final Set<String> taken = new HashSet<>();

  /** By place. The date in the paths, the file and the row come after the survey's. */
  private final SequencedMap<Integer, Column> columns = new LinkedHashMap<>();

  private final List<String> leftOut = new ArrayList<>();
  private final List<Integer> key = new ArrayList<>();
  private final @Nullable String partitionBy;
  private @Nullable Origin origin;

  /**
   * {@code chosenKey} is empty unless the user has named one. One that names no column is an {@link
   * IllegalArgumentException}.
   */
  TableDraft(TableSurvey survey, boolean hasDateInPaths, List<String> chosenKey) {
    this.survey = survey;
    List<ColumnSurvey> surveyed = survey.columns();
    surveyed.forEach(column -> taken.add(Names.fold(column.field())));
    OptionalInt date = hasDateInPaths ? OptionalInt.of(placeOfPathDate()) : constantDate();
    if (date.equals(OptionalInt.of(surveyed.size()))) {
      add(surveyed.size(), "AsOfDate", ColumnType.DATE, "from the file's path");
    }
    for (int place = 0; place < surveyed.size(); place++) {
      if (surveyed.get(place).fitsNoColumn()) {
        leftOut.add(surveyed.get(place).field());
      } else {
        columns.put(place, column(place));
      }
    }
    List<Integer> chosen = chosenKey.stream().map(this::placeOf).distinct().toList();
    date.stream()
        .filter(place -> hasDateInPaths || chosen.isEmpty() || chosen.contains(place))
        .forEach(key::add);
    partitionBy = key.isEmpty() ? null : at(key.getFirst()).name;
    if (chosen.isEmpty()) {
      findKey();
    } else {
      chosen.stream().filter(place -> !key.contains(place)).forEach(key::add);
    }
    key.forEach(this::keepAsWritten);
  }

  List<Column> columns() {
    return List.copyOf(columns.values());
  }

  List<String> key() {
    return key.stream().map(place -> at(place).name).toList();
  }

  @Nullable String partitionBy() {
    return partitionBy;
  }

  Optional<Origin> origin() {
    return Optional.ofNullable(origin);
  }

  /** The fields that no column can hold. */
  List<String> leftOut() {
    return leftOut;
  }

  long rows() {
    return survey.rows().rows();
  }

  private void findKey() {
    List<Candidate> candidates = new ArrayList<>();
    int firstOwn =
        (int) IntStream.range(0, survey.columns().size()).filter(survey::isFromFolders).count();
    for (int place = 0; place < survey.columns().size(); place++) {
      if (columns.containsKey(place) && !key.contains(place)) {
        Role role =
            survey.isFromFolders(place)
                ? Role.NAME
                : Role.of(survey.columns().get(place), at(place).verdict.type(), place == firstOwn);
        if (survey.isSometimesEmpty(place)) {
          candidates.add(new Candidate(place, role == Role.MEASURE ? role : Role.OTHER));
        } else if (survey.isFromFolders(place)
            || ((role == Role.TIME || role == Role.PERIOD) && place == firstOwn)
            || (role == Role.PERIOD && survey.isConstantInEachFile(place))) {
          // What a delivery is of, and the time that leads a row, may be all that sets the next one
          // apart.
          key.add(place);
        } else {
          candidates.add(new Candidate(place, role));
        }
      }
    }
    int slots = Math.clamp(Runtime.getRuntime().maxMemory() / 4 / Long.BYTES, 1 << 10, 1 << 24);
    List<Integer> given = List.copyOf(key);
    Optional<List<Integer>> found =
        new KeySearch(new Uniqueness(survey.rows(), slots), given).among(candidates);
    if (found.isPresent()) {
      key.addAll(found.get().subList(given.size(), found.get().size()));
    } else {
      int file = survey.columns().size() + 1;
      origin =
          new Origin(
              add(file, "SourceFile", ColumnType.STRING, ""),
              add(file + 1, "SourceRow", ColumnType.LONG, ""));
      key.addAll(List.of(file, file + 1));
    }
  }

  /** As numbers, 001001 and 1001 would be one key. */
  private void keepAsWritten(int place) {
    Column column = at(place);
    if (place < survey.columns().size()
        && survey.columns().get(place).isUndeclaredNumber()
        && !(column.verdict.type().equals(ColumnType.LONG)
            && ColumnNames.meaningOf(column.field) == ColumnNames.Meaning.POSITION)) {
      columns.put(
          place,
          new Column(
              column.name,
              column.field,
              new Verdict(
                  ColumnType.STRING, "digits, kept as text since they are in the key", false),
              column.optional));
    }
  }

  private String add(int place, String wish, ColumnType type, String comment) {
    String name = ColumnNames.claim(wish, taken);
    columns.put(place, new Column(name, name, new Verdict(type, comment, false), false));
    return name;
  }

  private Column column(int place) {
    ColumnSurvey own = survey.columns().get(place);
    String name = own.field().strip();
    if (!Names.isPlain(name)) {
      name = ColumnNames.claim(ColumnNames.plain(name), taken);
    }
    Verdict verdict = own.verdict();
    if (survey.isFromFolders(place)) {
      verdict =
          new Verdict(
              verdict.type().equals(ColumnType.DATE) || verdict.type().equals(ColumnType.LONG)
                  ? verdict.type()
                  : ColumnType.STRING,
              "from the file's path",
              false);
    }
    return new Column(name, own.field(), verdict, survey.isSometimesAbsent(place));
  }

  private Column at(int place) {
    return Objects.requireNonNull(columns.get(place));
  }

  private int placeOf(String name) {
    return columns.keySet().stream()
        .filter(place -> Names.fold(at(place).name).equals(Names.fold(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--key: there is no column %s.%s"
                        .formatted(
                            Names.quote(name),
                            Names.hint(name, columns().stream().map(Column::name).toList()))));
  }

  /**
   * The column that repeats the date in the paths, if its name can be a placeholder's, or else the
   * place after the last.
   */
  private int placeOfPathDate() {
    return fullDates()
        .filter(
            place ->
                survey.columns().get(place).repeatsPathDate()
                    && survey.columns().get(place).field().strip().matches("[\\p{L}\\p{N}_. -]+"))
        .findFirst()
        .orElse(survey.columns().size());
  }

  /** Such a date says which day a file is of. */
  private OptionalInt constantDate() {
    return fullDates().filter(survey::isConstantInEachFile).findFirst();
  }

  private IntStream fullDates() {
    return IntStream.range(0, survey.columns().size())
        .filter(
            place ->
                !survey.isSometimesEmpty(place)
                    && survey.columns().get(place).verdict().type().equals(ColumnType.DATE));
  }
}
