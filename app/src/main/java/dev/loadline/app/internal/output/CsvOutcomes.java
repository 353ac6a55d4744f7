package dev.loadline.app.internal.output;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row an outcome: its totals and its first error. */
final class CsvOutcomes implements OutcomeWriter {

  private static final List<String> COLUMNS =
      List.of(
          "id", "status", "duplicate", "token", "written", "deleted", "rejected", "code", "error");

  private final RowWriter rows;

  CsvOutcomes(Format format, Output output) {
    rows = format.rows(COLUMNS, output);
  }

  @Override
  public void write(Outcome outcome) {
    LoadError error = outcome.errors().isEmpty() ? null : outcome.errors().getFirst();
    rows.write(
        Arrays.<@Nullable Object>asList(
            outcome.id(),
            outcome.status(),
            outcome.duplicate(),
            outcome.token(),
            outcome.tables().values().stream().mapToLong(Outcome.TableCounts::written).sum(),
            outcome.tables().values().stream().mapToLong(Outcome.TableCounts::deleted).sum(),
            outcome.sources().stream().mapToLong(Outcome.SourceCounts::rejected).sum(),
            error == null ? null : error.code(),
            error == null ? null : error.message()));
  }
}
