package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FaultTest {

  @Test
  void twentyMinutesHaveEveryFaultAndOverAHundredKills() {
    for (int seed = 0; seed < 50; seed++) {
      List<Fault> faults = schedule(seed);

      assertThat(faults).contains(Fault.values());
      assertThat(faults.stream().mapToInt(Fault::kills).sum()).isGreaterThanOrEqualTo(120);
    }
  }

  @Test
  void theSeedDecidesTheSchedule() {
    assertThat(schedule(1)).isEqualTo(schedule(1)).isNotEqualTo(schedule(2));
  }

  private static List<Fault> schedule(int seed) {
    return Fault.schedule(20, 5, new SplittableRandom(seed));
  }
}
