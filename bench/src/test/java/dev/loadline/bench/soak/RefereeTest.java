package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RefereeTest {

  @Test
  void aFailureOnAnyThreadEndsTheWaitsOfTheOthers() {
    Referee referee = new Referee();
    referee.repeat(
        "A reader",
        () -> {
          throw new IllegalStateException("broken");
        });

    assertThatThrownBy(() -> referee.await("what never comes", () -> false))
        .hasMessage("A reader failed: java.lang.IllegalStateException: broken");
  }
}
