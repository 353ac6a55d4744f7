package dev.loadline.app.internal.output;

import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** How results are printed. */
public enum Format {
  /** Aligned, for people. */
  TABLE,
  /** Safe in a spreadsheet. */
  CSV,
  /** CSV with all text exactly as it is. */
  RAW_CSV,
  /** One object a line. */
  JSON;

  public static Format parse(String name) {
    return Arrays.stream(values())
        .filter(format -> format != RAW_CSV && format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Names.quote(name) + " is not a format. Choose table, csv or json."));
  }

  /** The same format, without what protects a spreadsheet. */
  public Format raw() {
    return this == CSV ? RAW_CSV : this;
  }

  /** The media type in which a node can give what {@link #rows} would print, if there is one. */
  public Optional<String> readyMade(Output output) {
    return output.isTerminal() || (this != CSV && this != RAW_CSV)
        ? Optional.empty()
        : Optional.of((this == CSV ? FileType.CSV : FileType.RAW_CSV).framed());
  }

  public RowWriter rows(List<String> columns, Output output) {
    return switch (this) {
      case TABLE -> new AlignedRows(columns, output);
      case CSV -> new CsvRows(columns, output, false);
      case RAW_CSV -> new CsvRows(columns, output, true);
      case JSON -> new JsonLineRows(columns, output);
    };
  }

  public OutcomeWriter outcomes(Output output) {
    return switch (this) {
      case TABLE -> outcome -> OutcomeReport.lines(outcome).forEach(output::line);
      case CSV, RAW_CSV -> new CsvOutcomes(this, output);
      case JSON -> outcome -> JsonLineRows.print(outcome, output);
    };
  }
}
