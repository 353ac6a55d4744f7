package dev.loadline.it.manual;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows a page from top to bottom. Each step has to print what the page shows, but for times. */
@Timeout(300)
class ManualIT {

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/tutorial.md", "docs/orchestrator.md"})
  void eachStepPrintsWhatThePageShows(String page, @TempDir Path folder) throws IOException {
    List<ManualStep> steps = ManualStep.allIn(Files.readString(Path.of("..", page)));
    assertThat(steps).anyMatch(step -> !step.output().isEmpty());

    try (Terminal terminal = new Terminal(folder)) {
      for (ManualStep step : steps) {
        switch (step.remark()) {
          case "" -> check(step, terminal);
          case "soon" -> eventually().untilAsserted(() -> check(step, terminal));
          case "in .ci/run" -> checkThatCiRuns(step);
          default -> throw new AssertionError("An unknown remark: " + step.remark());
        }
      }
    }
  }

  private static void check(ManualStep step, Terminal terminal) throws IOException {
    if (commands(step).equals(List.of("loadline run"))) {
      terminal.restartNode();
    } else {
      assertThat(timeless(terminal.type(step.script())))
          .as(step.script())
          .isEqualTo(timeless(step.output()));
    }
  }

  /** For the commands that build and test, which cannot run inside the build. */
  private static void checkThatCiRuns(ManualStep step) throws IOException {
    assertThat(Files.readAllLines(Path.of("../.ci/run")))
        .map(line -> line.replaceAll(" -\\S+", ""))
        .containsAll(commands(step));
  }

  private static List<String> commands(ManualStep step) {
    return step.script().lines().map(line -> line.replaceFirst(" +#.*", "")).toList();
  }

  /** A time has more or fewer digits, and so a column of them has no fixed width. */
  private static String timeless(String output) {
    return output
        .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z *", "TIME ")
        .replaceFirst("(?m)^time +", "time ");
  }
}
