package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.protocol.FileFrames;
import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.app.internal.protocol.Protocol;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Makes a few short calls to a stand-in for a node, so that the launcher can have the JVM archive
 * the classes that such calls load.
 */
final class ClientTrainingRun {

  private static final String DATASET =
      """
      name: rehearsal
      dataDir: ${REHEARSAL_FOLDER:absent}
      kafka: {bootstrap.servers: "unused"}
      aliases:
        all: [a, b]
      """;

  private static final String ROWS =
      """
      {"columns": [{"name": "A", "type": "string"}, {"name": "B", "type": "double"},
                   {"name": "C", "type": "decimal(9,2)"}],
       "rows": [{"A": "text", "B": 1.5, "C": 2.50}]}
      """;

  private ClientTrainingRun() {}

  public static void main(String[] unused) throws IOException {
    HttpServer node =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    node.createContext("/", ClientTrainingRun::answer);
    node.start();
    Path file = Files.writeString(Files.createTempFile("loadline", ".yaml"), DATASET);
    try {
      String url = "http://127.0.0.1:" + node.getAddress().getPort();
      Main.run("query", "T", "-c", file.toString(), "--where", "A=1");
      Main.run("sql", "SELECT 1", "--url", url, "--format", "csv");
      Main.run("status", "--url", url, "--format", "json");
      Main.run("load", "T", "--url", url, "--scope", "A=1");
      Main.run("query", "T", "--url", url, "--limit", "1");
    } finally {
      node.stop(0);
      Files.delete(file);
    }
  }

  private static void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean wantsCsv =
          FileType.CSV.framed().equals(exchange.getRequestHeaders().getFirst("Accept"));
      exchange.getResponseHeaders().add(Protocol.NODE_HEADER, "rehearsal");
      exchange
          .getResponseHeaders()
          .add("Content-Type", wantsCsv ? FileType.CSV.framed() : RowAnswer.JSON);
      exchange.sendResponseHeaders(200, 0);
      DataOutputStream body = new DataOutputStream(exchange.getResponseBody());
      if (wantsCsv) {
        FileFrames.write(body, "A\n", 0);
        FileFrames.write(body, "", FileFrames.LAST);
      } else {
        body.write(ROWS.getBytes(UTF_8));
      }
    }
  }
}
