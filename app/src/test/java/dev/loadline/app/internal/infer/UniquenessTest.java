package dev.loadline.app.internal.infer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UniquenessTest {

  @Test
  void oneRepeatIsFoundInATableThatIsFarLargerThanTheMemory() {
    try (RowHashes rows = new RowHashes(3)) {
      for (int i = 0; i < 50_000; i++) {
        rows.add(new long[] {i, i == 49_999 ? 123 : i, i % 2 + i / 49_999});
      }
      Uniqueness uniqueness = new Uniqueness(rows, 4096);

      assertThat(uniqueness.holds(List.of(0))).isTrue();
      assertThat(uniqueness.holds(List.of(1))).isFalse();
      assertThat(uniqueness.holds(List.of(2))).isFalse();
      assertThat(uniqueness.holds(List.of(1, 2))).isTrue();
    }
  }
}
