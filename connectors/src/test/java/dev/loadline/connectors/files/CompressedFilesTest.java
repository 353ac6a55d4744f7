package dev.loadline.connectors.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import dev.loadline.processor.command.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32C;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressedFilesTest {

  @TempDir Path folder;

  private static byte[] packed(String codec, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        codec.equals("gzip")
            ? new GZIPOutputStream(bytes)
            : new ZstdOutputStream(bytes).setChecksum(true)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private static byte[] packed(String codec, String text) throws IOException {
    return packed(codec, text.getBytes(UTF_8));
  }

  private static byte[] joined(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  private static byte[] zip(String entry) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(entry));
    }
    return bytes.toByteArray();
  }

  private RecordingFetch csv(byte[] bytes) throws IOException {
    Files.write(folder.resolve("t"), bytes);
    return new RecordingFetch(CsvSource.at(folder, "t"));
  }

  private String failure(byte[] bytes) throws IOException {
    return csv(bytes).failure(ErrorCode.SOURCE_FAILED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void readsEveryMemberAndSumsTheStoredBytes(String codec) throws IOException {
    byte[] bytes = joined(packed(codec, "a,b\n1,"), packed(codec, ""), packed(codec, "2\n3,4\n"));
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);

    RecordingFetch fetch = csv(bytes).run();

    assertThat(fetch.rows).containsExactly(List.of("1", "2"), List.of("3", "4"));
    assertThat(fetch.checksums).containsExactly("crc32c:%08x".formatted(checksum.getValue()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void readsJson(String codec) throws IOException {
    Files.write(
        folder.resolve("t"), joined(packed(codec, "{\"Id\":1}\n"), packed(codec, "{\"Id\":2}")));

    assertThat(Loaded.from(JsonSource.at(folder, "t")).cleanRows()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void aCutInsideAnyMemberIsAnError(String codec) throws IOException {
    byte[] first = packed(codec, "a,b\n1,2\n");
    byte[] bytes = joined(first, packed(codec, "3,4\n"));

    for (int length = 4; length < bytes.length; length++) {
      if (length != first.length) {
        assertThat(failure(Arrays.copyOf(bytes, length)))
            .as("cut at %s", length)
            .matches(
                "\"t\" is " + codec + " that (is cut short|has other bytes after its end)\\..*");
      }
    }
    assertThat(failure(Arrays.copyOf(bytes, bytes.length - 1))).contains("is cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void bytesAfterTheEndAreAnError(String codec) throws IOException {
    for (String junk : List.of("\n", "\0\0\0\0\0\0\0\0", "3,4\n5,6\n")) {
      assertThat(failure(joined(packed(codec, "a,b\n1,2\n"), junk.getBytes(UTF_8))))
          .isEqualTo(
              "\"t\" is %s that has other bytes after its end. Compress or copy the file again.",
              codec);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void aWrongChecksumIsAnError(String codec) throws IOException {
    byte[] bytes = packed(codec, "a,b\n" + "1,2\n".repeat(100_000));
    bytes[bytes.length - (codec.equals("gzip") ? 8 : 1)] ^= 1;

    assertThat(failure(bytes)).startsWith("\"t\" is " + codec + " that is damaged (");
  }

  @Test
  void skipsTheFrameThatParallelZstdWritesFirst() throws IOException {
    byte[] skippable = {0x50, 0x2A, 0x4D, 0x18, 1, 0, 0, 0, 9};

    assertThat(csv(joined(skippable, packed("zstd", "a,b\n1,2"))).run().rows)
        .containsExactly(List.of("1", "2"));
  }

  @Test
  void saysWhatABinaryFileIs() throws IOException {
    byte[] noise = new byte[1000];
    new Random(1).nextBytes(noise);

    assertThat(failure(zip("[Content_Types].xml")))
        .isEqualTo("\"t\" is an Excel or other Office file, not text. Read a workbook with xlsx.");
    assertThat(failure(zip("t.csv"))).startsWith("\"t\" is a zip archive, not text. Unpack it");
    assertThat(failure(packed("gzip", packed("gzip", "a"))))
        .startsWith("\"t\" is gzip that holds a gzip file, not text.");
    assertThat(failure(Files.readAllBytes(Path.of("src/test/resources/parquet/gzip.parquet"))))
        .startsWith("\"t\" is a Parquet file, not text. Read it with parquet");
    assertThat(failure(noise)).startsWith("\"t\" is binary data, not text.");
  }

  @Test
  void textMayStartLikeABinaryFile() throws IOException {
    assertThat(csv("PAR1,PK\n1,2".getBytes(UTF_8)).run().rows).containsExactly(List.of("1", "2"));
  }

  @Test
  void thePassThatFindsTheFieldsStopsOnceTheFetchIsCancelled() throws IOException {
    Files.writeString(folder.resolve("t"), "{}");
    RecordingFetch fetch = new RecordingFetch(JsonSource.at(folder, "t"));
    fetch.cancelled = true;

    assertThatThrownBy(fetch::run).isInstanceOf(CancellationException.class);
    assertThat(fetch.headers).isEmpty();
  }

  @Test
  void progressRisesToTheStoredSizeOfAllFiles() throws IOException {
    byte[] small = packed("gzip", "a,b\n1,2\n");
    Files.write(folder.resolve("1.csv"), small);
    Files.writeString(folder.resolve("2.csv"), "a,b\n" + "1,2\n".repeat(49_999));
    long total = small.length + 200_000L;

    RecordingFetch fetch = new RecordingFetch(CsvSource.at(folder, "*.csv")).run();

    assertThat(fetch.totalBytes).isEqualTo(total);
    assertThat(fetch.bytesRead).isSorted().hasSizeGreaterThan(3).startsWith(0L).endsWith(total);
  }
}
