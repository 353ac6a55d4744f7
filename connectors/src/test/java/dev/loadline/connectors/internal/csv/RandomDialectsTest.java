package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.source.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Example;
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

  /** A tiny file may split as well by a sign within its cells, and is then refused. */
  @Example
  void aTableComesBackWhenNobodyKnowsItsColumns() throws IOException {
    int refused = 0;
    for (int seed = 0; seed < 2000; seed++) {
      try {
        assertComesBack(new RandomFile(seed), Set.of(), 64);
      } catch (MalformedFileException e) {
        assertThat(e).hasMessageEndingWith("Set delimiter.");
        refused++;
      }
    }
    assertThat(refused).isLessThan(5);
  }

  @Example
  void signsMayBeBeyondAscii() throws IOException {
    CsvOptions options =
        new CsvOptions(
            '¦',
            '«',
            false,
            '¬',
            '§',
            true,
            UTF_8,
            null,
            true,
            List.of(),
            TotalsPolicy.REJECT,
            TextFormat.DEFAULT);
    byte[] file = "a¦b\n§ ¦\n«x¦««\n°« ¦\u00a0¢¬¦¬¬¨\n".getBytes(UTF_8);

    for (int size = 1; size <= file.length + 2; size++) {
      CsvReading reading =
          new CsvReading(() -> new ByteArrayInputStream(file), Set.of())
              .by(new CsvFormat(options, size));

      assertThat(reading.rows).containsExactly(List.of("x¦«\n°", "¢¦¬¨"));
      assertThat(reading.lines).containsExactly(3L);
    }
  }

  private static void assertComesBack(RandomFile file, Set<String> asked, int bufferSize)
      throws IOException {
    CsvReading reading =
        new CsvReading(() -> new ByteArrayInputStream(file.bytes), asked)
            .by(new CsvFormat(file.options, bufferSize));

    assertThat(reading.fields).as("%s", file).isEqualTo(file.fields);
    assertThat(reading.rows).as("%s", file).isEqualTo(file.rows);
    assertThat(reading.lines).as("%s", file).isEqualTo(file.lines);
  }
}
