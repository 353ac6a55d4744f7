package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.source.TextFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class CsvLimitsTest {

  private static final CsvFormat FORMAT =
      new CsvFormat(
          new CsvOptions(
              null,
              '"',
              false,
              null,
              null,
              true,
              UTF_8,
              null,
              true,
              List.of(),
              TotalsPolicy.REJECT,
              TextFormat.DEFAULT));

  private long bytesRead;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b/1," | 1,2/ | The row passes the limit of 16 million characters. Look for a quote that is never closed.
          a,b/1,  | x    | The row passes the limit of 16 million characters.
          a,b/    | 1,   | The row passes the limit of 20,000 columns.
          a       | ,a   | The row passes the limit of 20,000 columns.
          """)
  void refusesTwoGigabytesAfterTheFirstFew(String start, String repeated, String message) {
    CsvReading reading = new CsvReading(() -> twoGigabytes(start, repeated), Set.of("a", "b"));

    assertThatThrownBy(() -> reading.by(FORMAT))
        .isInstanceOf(MalformedFileException.class)
        .hasMessageContaining(message);
    assertThat(bytesRead).isLessThan(20_000_000);
  }

  @Test
  void takesWhatIsJustWithinTheLimits() throws IOException {
    String longest = "x".repeat(10_000_000);

    assertThat(read("a,b\n" + longest + "," + "y".repeat(5_999_999) + "\r\n").rows).hasSize(1);
    assertThat(read("a,".repeat(19_999) + "b\n").fields).hasSize(20_000);
    assertThatThrownBy(() -> read("a\n\"" + longest + "x\"\n"))
        .hasMessageStartingWith("Cell 1 passes the limit of 10 million characters.");
  }

  private static CsvReading read(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    return new CsvReading(() -> new ByteArrayInputStream(bytes), Set.of()).by(FORMAT);
  }

  /** A slash stands for a line break. */
  private InputStream twoGigabytes(String start, String repeated) {
    return new InputStream() {
      private int at;

      @Override
      public int read() {
        if (at == Integer.MAX_VALUE) {
          return -1;
        }
        char c =
            at < start.length()
                ? start.charAt(at)
                : repeated.charAt((at - start.length()) % repeated.length());
        at++;
        bytesRead++;
        return c == '/' ? '\n' : c;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        int count = Math.min(length, Integer.MAX_VALUE - at);
        for (int i = 0; i < count; i++) {
          into[offset + i] = (byte) read();
        }
        return at == Integer.MAX_VALUE && count == 0 ? -1 : count;
      }
    };
  }
}
