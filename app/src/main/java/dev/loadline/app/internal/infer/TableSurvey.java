package dev.loadline.app.internal.infer;

import dev.loadline.processor.internal.ingest.SourceParsers;
import dev.loadline.processor.source.Header;
import dev.loadline.store.internal.text.Spelling;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads the files of one table. Its columns have places from 0, and the place after the last is
 * that of the date in the file's path.
 */
final class TableSurvey implements AutoCloseable {

  private static final int NO_PLACE = -1;

  private final SourceOptions options;
  private final List<ColumnSurvey> columns = new ArrayList<>();
  private final Map<String, Integer> places = new HashMap<>();

  /** The squeezed names that some file has twice, and that so stand for several columns. */
  private final Set<String> crowded = new HashSet<>();

  private final BitSet sometimesEmpty = new BitSet();
  private final BitSet sometimesAbsent = new BitSet();
  private final BitSet variesInAFile = new BitSet();
  private final BitSet fromFolders = new BitSet();
  private final RowHashes rows;
  private boolean doubtsPoint;

  TableSurvey(List<SamplePath> paths, SourceOptions options) {
    this.options = options;
    for (SamplePath path : paths) {
      Set<String> seen = new HashSet<>();
      path.sample().fields().stream()
          .map(Names::squeeze)
          .filter(name -> !seen.add(name) || name.isEmpty())
          .forEach(crowded::add);
    }
    paths.forEach(
        path -> path.folderValues().keySet().forEach(name -> fromFolders.set(add(name, false))));
    // The newest spelling of a name is the likeliest to stay.
    paths
        .reversed()
        .forEach(
            path ->
                path.sample()
                    .fields()
                    .forEach(name -> add(name, path.sample().kind() == SourceKind.PARQUET)));
    rows = new RowHashes(columns.size() + 1);
    try {
      paths.forEach(path -> path.sample().read(options, header -> new FileRecords(header, path)));
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  List<ColumnSurvey> columns() {
    return columns;
  }

  RowHashes rows() {
    return rows;
  }

  boolean isSometimesEmpty(int place) {
    return sometimesEmpty.get(place);
  }

  boolean isSometimesAbsent(int place) {
    return sometimesAbsent.get(place);
  }

  boolean isConstantInEachFile(int place) {
    return !variesInAFile.get(place);
  }

  boolean isFromFolders(int place) {
    return fromFolders.get(place);
  }

  /**
   * Its options, with the order of dates and the decimal mark if all columns that show one agree.
   */
  SourceOptions settledOptions() {
    Set<Spelling> shown = EnumSet.noneOf(Spelling.class);
    columns.forEach(column -> shown.addAll(column.settledSpellings(doubtsPoint)));
    SourceOptions settled = options;
    if (!options.has("dateOrder")
        && shown.contains(Spelling.DAY_FIRST) != shown.contains(Spelling.MONTH_FIRST)) {
      settled = settled.with("dateOrder", shown.contains(Spelling.DAY_FIRST) ? "DMY" : "MDY");
    }
    if (!options.has("decimalMark")
        && shown.contains(Spelling.POINT) != shown.contains(Spelling.COMMA)) {
      settled = settled.with("decimalMark", shown.contains(Spelling.POINT) ? "." : ",");
    }
    return settled;
  }

  @Override
  public void close() {
    rows.close();
  }

  private int add(String field, boolean declared) {
    return places.computeIfAbsent(
        keyOf(field),
        key -> {
          columns.add(new ColumnSurvey(field, declared));
          return columns.size() - 1;
        });
  }

  private String keyOf(String field) {
    return crowded.contains(Names.squeeze(field)) ? Names.fold(field) : Names.squeeze(field);
  }

  private final class FileRecords extends CellRecords {

    private final int[] fieldOfPlace = new int[columns.size()];

    /** For the places that have no field. */
    private final Object[] fixed = new Object[columns.size()];

    private final boolean declaresText;
    private final long[] hashes = new long[columns.size() + 1];
    private boolean isFirst = true;

    FileRecords(Header header, SamplePath path) {
      super(header);
      declaresText = !path.sample().kind().takes("header");
      doubtsPoint |= header.format().doubtsPoint() && path.sample().kind() == SourceKind.CSV;
      Arrays.fill(fieldOfPlace, NO_PLACE);
      Arrays.fill(fixed, NoValue.ABSENT);
      path.folderValues()
          .forEach(
              (name, text) ->
                  fixed[places.getOrDefault(keyOf(name), NO_PLACE)] =
                      text.isEmpty() ? NoValue.EMPTY : new Written(text));
      for (int field = 0; field < header.fields().size(); field++) {
        int place = places.getOrDefault(keyOf(header.fields().get(field)), NO_PLACE);
        if (place != NO_PLACE) {
          fieldOfPlace[place] = field;
        }
      }
      SourceParsers parsers = new SourceParsers(header, note -> {});
      for (int place = 0; place < columns.size(); place++) {
        columns.get(place).startFile(parsers, fieldOfPlace[place], path.date());
        if (fieldOfPlace[place] == NO_PLACE && fixed[place] == NoValue.ABSENT) {
          sometimesAbsent.set(place);
          sometimesEmpty.set(place);
        }
      }
      hashes[columns.size()] = path.date() == null ? 0 : path.date().toEpochDay();
    }

    @Override
    void record(Object[] cells, long line) {
      for (int place = 0; place < fieldOfPlace.length; place++) {
        boolean isOwn = fieldOfPlace[place] != NO_PLACE;
        long hash =
            RowHashes.hash(
                take(
                    place,
                    isOwn ? cells[fieldOfPlace[place]] : fixed[place],
                    isOwn && declaresText));
        if (!isFirst && hash != hashes[place]) {
          variesInAFile.set(place);
        }
        hashes[place] = hash;
      }
      isFirst = false;
      rows.add(hashes);
    }

    /** Shows a cell to its column, and gives the text by which it is compared with others. */
    private String take(int place, Object cell, boolean declaredText) {
      ColumnSurvey column = columns.get(place);
      return switch (cell) {
        case Written(String text) -> {
          column.text(text, declaredText);
          yield text;
        }
        case NoValue none -> {
          sometimesEmpty.set(place);
          if (none == NoValue.ABSENT) {
            sometimesAbsent.set(place);
          } else if (none == NoValue.UNFIT && declaresText) {
            // In a sheet it is an error cell, which makes only a bad row.
            column.unfit();
          }
          yield "";
        }
        default -> {
          column.value(cell);
          yield Values.text(cell);
        }
      };
    }
  }
}
