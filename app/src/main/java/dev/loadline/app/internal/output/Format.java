package dev.loadline.app.internal.output;

import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;

/** How results are printed. */
public enum Format {
  /** Aligned, for people. */
  TABLE,
  CSV,
  /** One object a line. */
  JSON;

  public static Format parse(String name) {
    return Arrays.stream(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Names.quote(name) + " is not a format. Choose table, csv or json."));
  }

  public RowWriter rows(List<String> columns, Output output) {
    return switch (this) {
      case TABLE -> new AlignedRows(columns, output);
      case CSV -> new CsvRows(columns, output);
      case JSON -> new JsonRows(columns, output);
    };
  }

  public OutcomeWriter outcomes(Output output) {
    return switch (this) {
      case TABLE -> outcome -> OutcomeReport.lines(outcome).forEach(output::line);
      case CSV -> new CsvOutcomes(output);
      case JSON -> outcome -> JsonRows.print(outcome, output);
    };
  }
}
