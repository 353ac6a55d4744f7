package dev.loadline.it.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Stands before the server on loopback, and lets a test see each request and spoil its answer. */
final class S3Proxy implements AutoCloseable {
  enum Answer {
    WHOLE,
    THROTTLED,
    REFUSED,
    /** The connection ends after 10,000 bytes. */
    CUT
  }

  /** Each request's line and headers. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  /** Gets those, before the server does. */
  volatile Function<String, Answer> rule = request -> Answer.WHOLE;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final int serverPort;

  S3Proxy(S3Server server) throws IOException {
    serverPort = server.port;
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Holds up the first request that matches, while something else happens. */
  void before(String regex, Runnable event) {
    AtomicBoolean due = new AtomicBoolean(true);
    Pattern wanted = Pattern.compile(regex);
    rule =
        request -> {
          if (wanted.matcher(request).find() && due.getAndSet(false)) {
            event.run();
          }
          return Answer.WHOLE;
        };
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private Object serve(Socket client) throws IOException {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
        int next = in.read();
        if (next < 0) {
          return head;
        }
        head.append((char) next);
      }
      String request = head.toString().replace("Connection: keep-alive", "Connection: close");
      requests.add(request);
      Answer answer = rule.apply(request);
      if (answer == Answer.THROTTLED || answer == Answer.REFUSED) {
        boolean busy = answer == Answer.THROTTLED;
        String body = "<Error><Code>" + (busy ? "SlowDown" : "AccessDenied") + "</Code></Error>";
        out.write(
            "HTTP/1.1 %d No\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(busy ? 503 : 403, body.length(), body)
                .getBytes(ISO_8859_1));
        client.shutdownOutput();
        return in.transferTo(OutputStream.nullOutputStream());
      }
      try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
        server.getOutputStream().write(request.getBytes(ISO_8859_1));
        inBackground(() -> in.transferTo(server.getOutputStream()));
        out.write(server.getInputStream().readNBytes(answer == Answer.CUT ? 10_000 : 64 << 20));
      }
      return answer;
    }
  }

  /** The work ends with an exception when one side has gone. */
  private static void inBackground(Callable<?> work) {
    Thread.startVirtualThread(new FutureTask<>(work));
  }
}
