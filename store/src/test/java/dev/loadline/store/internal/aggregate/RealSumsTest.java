package dev.loadline.store.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RealSumsTest {

  @Property(seed = "11", tries = 1000)
  void isTheExactSumRoundedOnceWhateverCameAndWentAndWhereverItWasMerged(@ForAll long seed) {
    Random random = new Random(seed);
    int centre = random.nextInt(-1074, 950);
    int spread = List.of(5, 60, 2000).get(random.nextInt(3));
    RealSums sum = sumOf();
    BigDecimal exact = BigDecimal.ZERO;
    for (int i = random.nextInt(12); i >= 0; i--) {
      double value =
          Math.scalb(
              random.nextDouble(-1, 1), Math.min(1000, centre + random.nextInt(-spread, spread)));
      double passing = spread == 5 ? 3 * value : Double.longBitsToDouble(random.nextLong());
      sum.add(0, passing, 1);
      RealSums merged = sumOf(value);
      merged.merge(new int[1], sum.state(0, 1).iterator(), 1);
      sum = merged;
      sum.add(0, passing, -1);
      exact = exact.add(new BigDecimal(value));
    }

    assertThat(sum.rounded(0)).isEqualTo(Double.parseDouble(exact.toString()));
    assertThat(sum.exact(0)).isEqualByComparingTo(exact);
  }

  @Test
  void aFarAwayBitBreaksATie() {
    assertThat(sumOf(1, 0x1p-53).rounded(0)).isEqualTo(1.0);
    assertThat(sumOf(1, 0x1p-53, Double.MIN_VALUE).rounded(0)).isEqualTo(Math.nextUp(1.0));
  }

  @Test
  void anInfinityCanBeTakenOutAgain() {
    RealSums sum = sumOf(2, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    assertThat(sum.rounded(0)).isNaN();

    sum.add(0, Double.POSITIVE_INFINITY, -1);
    assertThat(sum.rounded(0)).isEqualTo(Double.NEGATIVE_INFINITY);

    sum.add(0, Double.NEGATIVE_INFINITY, -1);
    assertThat(sum.rounded(0)).isEqualTo(2.0);
  }

  @Test
  void onlyTheFinalSumHasToFit() {
    assertThat(sumOf(1e308, 1e308, -1e308).rounded(0)).isEqualTo(1e308);
    assertThatThrownBy(() -> sumOf(1e308, 1e308).rounded(0))
        .isInstanceOf(ArithmeticException.class);
  }

  private static RealSums sumOf(double... values) {
    RealSums sum = new RealSums();
    sum.grow(1);
    Arrays.stream(values).forEach(value -> sum.add(0, value, 1));
    return sum;
  }
}
