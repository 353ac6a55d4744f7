package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeriesTest {

  @Test
  void aWarmUpASawToothAndASpikeAreLevel() {
    assertThat(levelsOff(at -> Math.min(at, 40) * 10)).isTrue();
    assertThat(levelsOff(at -> at % 25 * 10)).isTrue();
    assertThat(levelsOff(at -> at == 75 ? 900 : 100)).isTrue();
  }

  @Test
  void aLeakIsNot() {
    assertThat(levelsOff(at -> at)).isFalse();
    assertThat(levelsOff(at -> 400 + at * 3)).isFalse();
    assertThat(levelsOff(at -> at * 5 + at % 5 * 10)).isFalse();
    assertThat(levelsOff(at -> at < 60 ? 100 : 150)).isFalse();
  }

  private static boolean levelsOff(IntToDoubleFunction figure) {
    TimeSeries series = new TimeSeries(IntStream.range(0, 80).mapToDouble(figure).boxed().toList());
    return !series.endsAbove(series.level());
  }
}
