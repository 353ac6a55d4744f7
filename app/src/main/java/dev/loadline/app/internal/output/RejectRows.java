package dev.loadline.app.internal.output;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An outcome's bad rows, one to a row. */
public final class RejectRows {

  private static final List<String> COLUMNS =
      List.of("file", "line", "column", "value", "reason", "row");

  private RejectRows() {}

  public static void print(Outcome outcome, Format format, Output output) {

    RowWriter rows = format.rows(COLUMNS, output);
    for (LoadError error : outcome.errors()) {
      if (error.line() != null) {
        rows.write(
            Arrays.<@Nullable Object>asList(
                error.file(),
                error.line(),
                error.column(),
                error.value(),
                reason(error),
                error.row()));
      }
    }
    rows.finish();
    output.flush();
  }

  /** The message, without the place that the other columns give. */
  private static String reason(LoadError error) {
    String place =
        error.file() == null ? "" : Names.printable(error.file()) + ":" + error.line() + ": ";
    return error.message().substring(error.message().startsWith(place) ? place.length() : 0);
  }
}
