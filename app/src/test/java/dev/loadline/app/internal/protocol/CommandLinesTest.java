package dev.loadline.app.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CommandLinesTest {

  @Test
  void blankLinesArePassedOverAndCounted() throws IOException {
    String longLine = "é".repeat(100_000);
    CommandLines lines = lines("\n \r\n" + longLine + "\n\nlast");

    assertThat(lines.next().orElseThrow()).isEqualTo(longLine.getBytes(UTF_8));
    assertThat(lines.hasMoreAtHand()).isTrue();
    assertThat(lines.next().orElseThrow()).asString(UTF_8).isEqualTo("last");
    assertThat(lines.lineNumber()).isEqualTo(5);
    assertThat(lines.next()).isEmpty();
  }

  @Test
  void aLineOverTheLimitIsNamed() throws IOException {
    String largest = "x".repeat(Protocol.MAX_COMMAND_BYTES);
    CommandLines lines = lines(largest + "\n" + largest + "x");

    assertThat(lines.next()).isPresent();
    assertThatThrownBy(lines::next).hasMessage("Line 2 is over a command's limit of 8 MiB.");
  }

  private static CommandLines lines(String text) {
    return new CommandLines(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }
}
