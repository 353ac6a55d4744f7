package dev.loadline.connectors.internal.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RandomDialectsTest {

  @Property(seed = "1", tries = 60, shrinking = ShrinkingMode.OFF)
  void aTableComesBackAtEveryBufferSize(@ForAll long seed) throws IOException {
    RandomFile file = new RandomFile(seed);

    for (int size = 1; size <= file.toString().length() + 2; size++) {
      assertComesBack(file, Set.copyOf(file.fields), size);
    }
  }

  @Property(seed = "2", tries = 1000, shrinking = ShrinkingMode.OFF)
  void aTableComesBackWhenNobodyKnowsItsColumns(@ForAll long seed) throws IOException {
    RandomFile file = new RandomFile(seed);

    assertComesBack(file, Set.of(), 64);
  }

  private static void assertComesBack(RandomFile file, Set<String> asked, int bufferSize)
      throws IOException {
    Reading reading =
        new Reading(() -> new ByteArrayInputStream(file.bytes), asked)
            .by(new CsvFormat(file.options, bufferSize));

    assertThat(reading.fields).as("%s", file).isEqualTo(file.fields);
    assertThat(reading.rows).as("%s", file).isEqualTo(file.rows);
    assertThat(reading.lines).as("%s", file).isEqualTo(file.lines);
  }
}
