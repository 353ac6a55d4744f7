package dev.loadline.app.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.internal.watch.WatchStatus;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchReportTest {
  @Test
  void overdueDaysAreListedByDateWhateverTheirSegments() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Output output = new Output(bytes, Output.Kind.FILE);

    WatchReport.print(
        List.of(overdue(0, "2026-01-05"), overdue(0, "2026-01-07"), overdue(1, "2026-01-06")),
        Format.TABLE,
        output);
    output.flush();

    assertThat(bytes.toString(UTF_8).lines())
        .containsExactly(
            "Topic london:",
            "  Day=2026-01-05: OVERDUE. Late.",
            "  Day=2026-01-06: OVERDUE. Late.",
            "  Day=2026-01-07: OVERDUE. Late.");
  }

  private static WatchStatus overdue(int segment, String day) {
    return new WatchStatus(
        "london", segment, "Day=" + day, WatchStatus.State.OVERDUE, 0, null, null, "Late.");
  }
}
