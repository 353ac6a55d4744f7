package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.infer.SourceOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a source, for {@code init}. Each applies to the kinds of file that have it. */
final class InitSourceOptions {

  @Mixin EncodingOption encoding = new EncodingOption();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "Between cells. Default: from each file")
  @Nullable String delimiter;

  @Option(names = "--quote", paramLabel = "CHAR", description = "Around cells, or none.")
  @Nullable String quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "Makes plain text of the next character.")
  @Nullable String escape;

  @Option(names = "--comment", paramLabel = "CHAR", description = "Begins the lines to skip.")
  @Nullable String comment;

  @Option(
      names = "--skip-rows",
      paramLabel = "N",
      description = "So many lines come before the header.")
  @Nullable Integer skipRows;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether the first row names the columns.")
  @Nullable Boolean header;

  @Option(
      names = "--columns",
      paramLabel = "NAME",
      split = ",",
      description = "Names the columns, in their order.")
  @Nullable List<String> columns;

  @Option(
      names = "--totals-row",
      paramLabel = "RULE",
      description = "For a last row of totals: reject, skip or load.")
  @Nullable String totalsRow;

  @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of a workbook.")
  @Nullable String sheet;

  @Option(
      names = "--records",
      paramLabel = "PATH",
      description = "The array of records within a JSON object.")
  @Nullable String records;

  @Option(
      names = "--entries",
      paramLabel = "NAME",
      split = ",",
      description = "The files to read in a zip archive, with wildcards.")
  @Nullable List<String> entries;

  @Option(names = "--decimal-mark", paramLabel = "CHAR", description = "A point or a comma.")
  @Nullable String decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      description = "DMY or MDY, in cells and in paths.")
  @Nullable String dateOrder;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of instants that have no offset.")
  @Nullable String timeZone;

  @Option(
      names = "--null-markers",
      paramLabel = "TEXT",
      split = ",",
      description = "Texts that mean no value, such as NA.")
  @Nullable List<String> nullMarkers;

  @Option(
      names = "--date-pattern",
      paramLabel = "PATTERN",
      description = "Such as dd/MM/yy. Repeatable.")
  @Nullable List<String> datePatterns;

  @Option(
      names = "--timestamp-pattern",
      paramLabel = "PATTERN",
      description = "The same for timestamps.")
  @Nullable List<String> timestampPatterns;

  SourceOptions options() {
    Map<String, @Nullable Object> all = new LinkedHashMap<>();
    all.put("encoding", encoding.charset == null ? null : encoding.charset.name());
    all.put("delimiter", delimiter);
    all.put("quote", quote);
    all.put("escape", escape);
    all.put("comment", comment);
    all.put("skipRows", skipRows);
    all.put("header", header);
    all.put("columns", columns);
    all.put("totalsRow", totalsRow);
    all.put("sheet", sheet);
    all.put("records", records);
    all.put("entries", entries);
    all.put("decimalMark", decimalMark);
    all.put("dateOrder", dateOrder);
    all.put("timeZone", timeZone);
    all.put("nullMarkers", nullMarkers);
    all.put("datePatterns", datePatterns);
    all.put("timestampPatterns", timestampPatterns);

    Map<String, Object> given = new LinkedHashMap<>();
    all.forEach((key, value) -> Optional.ofNullable(value).ifPresent(set -> given.put(key, set)));
    return new SourceOptions(given);
  }
}
