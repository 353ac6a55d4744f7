package dev.loadline.app.internal.client;

import dev.loadline.app.internal.protocol.FileType;
import java.io.IOException;
import java.net.HttpURLConnection;

/** A query's rows as they arrive, in the form that the node chose among those accepted. */
public sealed interface RowAnswer extends AutoCloseable permits RowStream, FrameStream {

  /** What every node can give. */
  String JSON = "application/json";

  static RowAnswer of(HttpURLConnection connection) throws IOException {
    String type = connection.getContentType();
    return FileType.first(each -> each.framed().equals(type)).isPresent()
        ? new FrameStream(connection.getInputStream(), connection::disconnect)
        : new RowStream(connection.getInputStream(), connection::disconnect);
  }

  static NoAnswerException brokeOff(long rowsRead, IOException cause) {
    return new NoAnswerException(
        "The node's answer broke off after %s rows, so the result is not whole. Query again."
            .formatted(rowsRead),
        cause);
  }

  @Override
  void close();
}
