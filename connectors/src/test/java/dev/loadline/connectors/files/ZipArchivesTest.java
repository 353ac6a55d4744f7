package dev.loadline.connectors.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class ZipArchivesTest {

  @TempDir Path folder;

  private Path zip(String... namesAndTexts) throws IOException {
    return Zips.write(folder.resolve("t.zip"), namesAndTexts);
  }

  private CsvSource csv() {
    return CsvSource.at(folder, "t.zip");
  }

  @Test
  void eachFileIsASourceWithItsOwnHeaderAndTheArchivesChecksum() throws IOException {
    zip(
        "d/b.csv",
        "N;Id\ny;2\nz;x\n",
        "a.csv",
        "Id,N\n1,x\n",
        "__MACOSX/._a.csv",
        "\0\0",
        ".DS_Store",
        "\0");
    Loaded loaded = Loaded.from(csv(), "N string");

    assertThat(loaded.rows).containsExactly("1|x", "2|y");
    assertThat(loaded.rejects).singleElement().asString().startsWith("t.zip!/d/b.csv:3: ");
    assertThat(loaded.counts)
        .extracting(Outcome.SourceCounts::file)
        .containsExactly("t.zip!/a.csv", "t.zip!/d/b.csv");
    assertThat(loaded.counts.getFirst().checksum())
        .startsWith("crc32c:")
        .isEqualTo(loaded.counts.getLast().checksum());
  }

  @Test
  void filesOfSeveralKindsNeedEntries() throws IOException {
    zip("README.txt", "Hello", "d/a.jsonl", "{\"Id\":1}");

    assertThat(Loaded.from(JsonSource.at(folder, "t.zip")).failure())
        .contains(
            "holds files of several kinds: README.txt, d/a.jsonl. Name those to read in entries");
    assertThat(Loaded.from(JsonSource.at(folder, "t.zip").entries(List.of("a.json?"))).cleanRows())
        .containsExactly("1");
    assertThat(Loaded.from(csv().entries(List.of("*.csv"))).failure())
        .contains("but nothing that matches *.csv");
  }

  @Test
  void noCutOrChangedByteGivesOtherRows() throws IOException {
    Path file = zip("a.csv", "Id\n1\n22\n333\n");
    byte[] whole = Files.readAllBytes(file);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 4;
      for (byte[] bytes : List.of(changed, Arrays.copyOf(whole, at))) {
        Files.write(file, bytes);
        Loaded loaded = Loaded.from(csv());
        if (loaded.failure() == null) {
          assertThat(loaded.cleanRows()).as("at %s", at).containsExactly("1", "22", "333");
        } else {
          assertThat(loaded.failure())
              .as("at %s", at)
              .contains("t.zip")
              .doesNotContain("Exception");
        }
      }
    }
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "2000000000, passes the limit of what an archive unpacks to",
    "3, does not unpack to what its archive lists"
  })
  void anEntryUnpacksToNoMoreThanTheLimitOrThanItSays(int declared, String problem)
      throws IOException {
    Path file = zip("a.csv", "Id\n1\n2\n");
    byte[] bytes = Files.readAllBytes(file);
    int listing = new String(bytes, ISO_8859_1).indexOf("PK\1\2");
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(listing + 24, declared);
    Files.write(file, bytes);

    assertThat(Loaded.from(csv()).failure()).contains(problem);
  }
}
