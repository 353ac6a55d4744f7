package dev.loadline.checkpoint.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamTokenTest {

  private static final int PARTITIONS = 4;

  /** Few partitions and offsets, so that absent partitions, zeros and ties are all common. */
  @Provide
  Arbitrary<StreamToken> tokens() {
    return Arbitraries.maps(
            Arbitraries.integers().between(0, PARTITIONS - 1), Arbitraries.longs().between(0, 4))
        .ofMaxSize(PARTITIONS)
        .map(offsets -> new StreamToken(new TreeMap<>(offsets)));
  }

  @Property(seed = "1", tries = 300)
  void boundsGoPartitionByPartition(
      @ForAll("tokens") StreamToken a, @ForAll("tokens") StreamToken b) {
    for (int p = 0; p < PARTITIONS; p++) {
      assertThat(a.lowerBound(b).nextOffset(p))
          .isEqualTo(Math.min(a.nextOffset(p), b.nextOffset(p)));
      assertThat(a.upperBound(b).nextOffset(p))
          .isEqualTo(Math.max(a.nextOffset(p), b.nextOffset(p)));
    }
  }

  @Property(seed = "2", tries = 300)
  void boundsFormALattice(
      @ForAll("tokens") StreamToken a,
      @ForAll("tokens") StreamToken b,
      @ForAll("tokens") StreamToken c) {
    assertThat(a.upperBound(b)).isEqualTo(b.upperBound(a));
    assertThat(a.lowerBound(b)).isEqualTo(b.lowerBound(a));
    assertThat(a.upperBound(b).upperBound(c)).isEqualTo(a.upperBound(b.upperBound(c)));
    assertThat(a.lowerBound(b).lowerBound(c)).isEqualTo(a.lowerBound(b.lowerBound(c)));
    assertThat(a.upperBound(a.lowerBound(b))).isEqualTo(a);
    assertThat(a.lowerBound(a.upperBound(b))).isEqualTo(a);
    assertThat(a.upperBound(StreamToken.START)).isEqualTo(a);
    assertThat(a.lowerBound(StreamToken.START)).isEqualTo(StreamToken.START);
  }

  @Property(seed = "3", tries = 300)
  void coveringIsTheOrderOfTheLattice(
      @ForAll("tokens") StreamToken a, @ForAll("tokens") StreamToken b) {
    assertThat(a.covers(b))
        .isEqualTo(IntStream.range(0, PARTITIONS).allMatch(p -> a.nextOffset(p) >= b.nextOffset(p)))
        .isEqualTo(a.upperBound(b).equals(a))
        .isEqualTo(a.lowerBound(b).equals(b));
  }

  @Property(seed = "4", tries = 300)
  void textReadsBackAsTheSameToken(@ForAll("tokens") StreamToken token) {
    assertThat(StreamToken.parse(token.toString())).isEqualTo(token);
  }

  @Test
  void lowerBoundKeepsTheFirstEventOfAnUnseenPartition() {
    assertThat(StreamToken.parse("0:5,1:3").lowerBound(StreamToken.parse("0:9")))
        .hasToString("0:5");
  }

  @Test
  void advancingNeverMovesBack() {
    assertThat(StreamToken.parse("0:5").advancedTo(0, 3).advancedTo(1, 2)).hasToString("0:5,1:2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "0:", "0:-1", "0:1:2", " 0:1", "0:99999999999999999999"})
  void refusesTextThatIsNoToken(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StreamToken.parse(text))
        .withMessage("\"%s\" is not a position. Write partition:offset, such as 0:42.", text);
  }

  @Test
  void refusesARepeatedPartitionAndANegativeOffset() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StreamToken.parse("0:1,0:2"))
        .withMessage("The token \"0:1,0:2\" names partition 0 twice.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new StreamToken(new TreeMap<>(Map.of(0, -1L))))
        .withMessage("A token cannot hold the negative position 0:-1.");
  }
}
