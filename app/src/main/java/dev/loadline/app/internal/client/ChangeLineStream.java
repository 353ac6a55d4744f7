package dev.loadline.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.Protocol;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.util.Optional;

/**
 * The change feed's lines as they arrive. A stream that breaks off is a {@link NoAnswerException}.
 */
public final class ChangeLineStream implements AutoCloseable {
  private static final String PROBLEM = "{\"title\":";
  private static final String ADVICE =
      " More changes may follow. To go on, repeat the call with --from and the last command.";

  private final HttpURLConnection connection;
  private final BufferedReader lines;

  ChangeLineStream(HttpURLConnection connection) throws IOException {
    this.connection = connection;
    lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
  }

  /** If it starts where the journal has been trimmed, the time before which changes are missing. */
  public Optional<String> trimmedBefore() {
    return Optional.ofNullable(connection.getHeaderField(Protocol.TRIMMED_HEADER));
  }

  /** A JSON object, or the empty text when the node has nothing more for now; empty at the end. */
  public Optional<String> next() {
    try {
      String line = lines.readLine();
      if (line != null && line.startsWith(PROBLEM)) {
        throw new NoAnswerException(
            ReplyFields.parse(line.getBytes(UTF_8)).text("detail") + ADVICE);
      }
      return Optional.ofNullable(line);
    } catch (IOException e) {
      throw new NoAnswerException("The node's answer broke off." + ADVICE, e);
    }
  }

  @Override
  public void close() {
    connection.disconnect();
  }
}
