package dev.loadline.app.internal.infer;

import dev.loadline.store.internal.text.CellParser;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Whether what a reader took for the header of a table is one, and all of it. */
record HeaderCheck(FirstRecords start) {

  private static final Pattern FIGURE = Pattern.compile("[-+]?\\d[\\d.,:/ TZ+-]*");
  private static final Pattern PERIOD =
      Pattern.compile("(19|20)\\d\\d([-/.]\\d\\d?){0,2}|\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}");

  /**
   * Each column of numbers or dates has one in the first row too, and they are not the periods of a
   * wide table.
   */
  boolean isSurelyData() {
    List<Integer> figures = columnsOfFigures(0);
    List<String> own =
        figures.stream().map(start.header()::get).filter(name -> !name.isBlank()).toList();
    boolean arePeriods =
        own.size() > 1
            && own.stream().allMatch(PERIOD.asMatchPredicate())
            && figures.stream()
                .noneMatch(
                    field -> start.valuesOf(field, 0).stream().allMatch(PERIOD.asMatchPredicate()));
    return !own.isEmpty()
        && own.stream().allMatch(FIGURE.asMatchPredicate())
        && !arePeriods
        && !hasUsualName();
  }

  /** What reads two ways, with the options that settle it. */
  Optional<String> question() {
    if (hasSecondRow()) {
      return Optional.of(
          "Line %s looks like a second row of the header. If it is, give: --no-header --skip-rows %1$s --columns '%s'. If it is data, give --header."
              .formatted(start.firstLine(), String.join(",", joinedNames()).replace("'", "")));
    }
    boolean alike =
        !start.records().isEmpty()
            && fields()
                .allMatch(
                    field ->
                        start.valuesOf(field, 0).stream()
                            .map(HeaderCheck::shapeOf)
                            .anyMatch(shapeOf(start.header().get(field))::equals));
    return alike
            && !hasUsualName()
            && !start.header().stream().allMatch(name -> name.matches("[a-z0-9_]+"))
        ? Optional.of(
            "Its first row, %s, looks like the rows below it. If it names the columns, give --header. If it is data, give --no-header."
                .formatted(Names.list(start.header())))
        : Optional.empty();
  }

  private boolean hasUsualName() {
    return start.header().stream().anyMatch(ColumnNames::isUsual);
  }

  /** The first record has words where all later ones have figures. */
  private boolean hasSecondRow() {
    if (start.records().size() < 2) {
      return false;
    }
    List<String> cells =
        columnsOfFigures(1).stream()
            .map(start.records().getFirst()::get)
            .filter(cell -> !cell.isEmpty() && !CellParser.isUsualNullMarker(cell))
            .toList();
    boolean hasGaps =
        fields()
            .anyMatch(
                field ->
                    start.header().get(field).isBlank() && !start.valuesOf(field, 0).isEmpty());
    return cells.size() >= (hasGaps || start.records().getFirst().getFirst().isEmpty() ? 1 : 2)
        && cells.stream().noneMatch(cell -> cell.matches(".*\\d.*") && !cell.matches(".*\\p{L}.*"));
  }

  /** A name in the upper row stands over the empty cells to its right too. */
  private List<String> joinedNames() {
    List<String> names = new ArrayList<>();
    String upper = "";
    for (int field = 0; field < start.header().size(); field++) {
      upper = start.header().get(field).isBlank() ? upper : start.header().get(field);
      names.add((upper + " " + start.records().getFirst().get(field)).replace(',', ' ').strip());
    }
    return names;
  }

  private List<Integer> columnsOfFigures(int from) {
    return fields()
        .filter(
            field ->
                !start.valuesOf(field, from).isEmpty()
                    && start.valuesOf(field, from).stream().allMatch(FIGURE.asMatchPredicate()))
        .boxed()
        .toList();
  }

  private IntStream fields() {
    return IntStream.range(0, start.header().size());
  }

  /** "AB-12" and "XYZ-3" have one shape, and so do "Paris" and "New York". */
  private static String shapeOf(String cell) {
    return cell.strip()
        .replaceAll("\\p{Lu}+", "A")
        .replaceAll("[\\p{L}&&[^A]]+", "a")
        .replaceAll("\\d+", "9")
        .replaceAll("( A?a)+", "");
  }
}
