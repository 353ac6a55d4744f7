package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.bench.soak.OutcomeAudit.Answer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OutcomeAuditTest {
  private static final Answer FIRST = new Answer(0, 0, "a", true);
  private static final Answer DUPLICATE = new Answer(1, 0, "a", false);

  @Test
  void aResentCommandIsAnsweredAgainButAppliedOnce() {
    new OutcomeAudit(2, List.of(FIRST, DUPLICATE)).check(Set.of("a"));

    assertRefused("The command a was applied twice.", FIRST, new Answer(1, 0, "a", true));
  }

  @Test
  void eachRecordHasOneOutcome() {
    assertRefused("The command at 0:1 has no outcome.", FIRST);
    assertRefused("The command at 0:1 has two outcomes.", FIRST, DUPLICATE, DUPLICATE);
  }

  @Test
  void justTheAcknowledgedCommandsWereApplied() {
    assertRefused(
        "The command a was acknowledged, and is lost.", new Answer(0, 0, "a", false), DUPLICATE);
    assertRefused(
        "The command b was applied, and its sender was not told so.",
        FIRST,
        new Answer(1, 0, "b", true));
  }

  private static void assertRefused(String message, Answer... answers) {
    assertThatThrownBy(() -> new OutcomeAudit(2, List.of(answers)).check(Set.of("a")))
        .hasMessage(message);
  }
}
