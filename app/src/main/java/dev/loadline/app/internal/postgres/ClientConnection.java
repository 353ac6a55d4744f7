package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.query.Admission;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One client's socket. Its session's thread reads and writes, and any other may check, cancel or
 * cut it off.
 */
final class ClientConnection implements Admission.Client {

  /** For all of the handshake. */
  private static final Duration TIME_TO_SIGN_IN = Duration.ofSeconds(10);

  /** How long a client may leave an answer unread. */
  private static final Duration LONGEST_WRITE = Duration.ofMinutes(10);

  /** Reaches past the messages that a client sends behind a query. */
  private static final int LOOK_AHEAD = 4096;

  private static final int FULL_BUFFER = 64 << 10;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A stretch of work that a cancel, or the client's leaving, interrupts. */
  interface Work extends AutoCloseable {
    @Override
    void close();
  }

  /** The client has left, or was cut off. */
  static final class Broken extends RuntimeException {
    private static final long serialVersionUID = 1;

    Broken(IOException cause) {
      super(cause);
    }
  }

  final BackendMessages out = new BackendMessages();

  private final Socket plain;
  private final long cancelKey = RANDOM.nextLong() & Long.MAX_VALUE;
  private final long opened = System.nanoTime();
  private Socket socket;

  /**
   * Unbuffered until the client has signed in, so that nothing sent before TLS is taken as sent
   * within it.
   */
  private InputStream in;

  private volatile boolean signedIn;
  private volatile boolean isWriting;
  private volatile long writeBegan;
  private @Nullable Thread worker;
  private boolean isAnswering;
  private boolean checkedBefore;
  private volatile boolean cancelled;

  ClientConnection(Socket socket) throws IOException {
    plain = socket;
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    in = socket.getInputStream();
  }

  long cancelKey() {
    return cancelKey;
  }

  void startTls(SSLContext tls) {
    try {
      SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, true);
      secure.startHandshake();
      socket = secure;
      in = secure.getInputStream();
    } catch (IOException e) {
      throw new Broken(e);
    }
  }

  void signIn() {
    in = new BufferedInputStream(in);
    signedIn = true;
  }

  /** The first message, which has no type. */
  FrontendMessage readStartup(int mostBytes) {
    return new FrontendMessage('\0', body(mostBytes));
  }

  /** Empty if the client is silent for that long. Zero waits for ever. */
  Optional<FrontendMessage> read(int mostBytes, Duration patience) {
    try {
      socket.setSoTimeout((int) patience.toMillis());
      char type = (char) (readFully(1)[0] & 0xFF);
      return Optional.of(new FrontendMessage(type, body(mostBytes)));
    } catch (SocketTimeoutException silent) {
      return Optional.empty();
    } catch (IOException e) {
      throw new Broken(e);
    }
  }

  void flushIfFull() {
    if (out.bytes.size() >= FULL_BUFFER) {
      flush();
    }
  }

  void flush() {
    writeBegan = System.nanoTime();
    isWriting = true;
    try {
      socket.getOutputStream().write(out.bytes.array(), 0, out.bytes.size());
      out.bytes.truncate(0);
    } catch (IOException e) {
      throw new Broken(e);
    } finally {
      isWriting = false;
    }
  }

  /** Says why, if the client still listens, and closes. */
  void end(StatementException cause) {
    try {
      out.error("FATAL", cause, 0);
      flush();
    } catch (Broken gone) {
      // Nobody is left to tell.
    }
    cutOff();
  }

  synchronized Work work() {
    worker = Thread.currentThread();
    checkedBefore = false;
    if (cancelled) {
      worker.interrupt();
    }
    return () -> {
      synchronized (this) {
        worker = null;
        Thread.interrupted();
      }
    };
  }

  /** A cancel counts only between a client's first message and the ReadyForQuery that follows. */
  synchronized void setAnswering(boolean answering) {
    isAnswering = answering;
    cancelled &= answering;
  }

  boolean isCancelled() {
    return cancelled;
  }

  synchronized void cancel() {
    cancelled = isAnswering;
    if (worker != null) {
      worker.interrupt();
    }
  }

  @Override
  public Duration stalledFor() {
    return isWriting ? Duration.ofNanos(System.nanoTime() - writeBegan) : Duration.ZERO;
  }

  @Override
  public synchronized void check() {
    if ((!signedIn && System.nanoTime() - opened > TIME_TO_SIGN_IN.toNanos())
        || stalledFor().compareTo(LONGEST_WRITE) > 0
        || (worker != null && checkedBefore && !isWriting && hasLeft())) {
      cutOff();
    }
    checkedBefore = true;
  }

  @Override
  public void cutOff() {
    try {
      plain.close();
    } catch (IOException closedAnyway) {
      // Its descriptor is released all the same.
    }
    cancel();
  }

  /** The session reads nothing while it works, so this may look ahead. */
  private boolean hasLeft() {
    try {
      socket.setSoTimeout(1);
      in.mark(LOOK_AHEAD);
      try {
        return in.readNBytes(LOOK_AHEAD).length < LOOK_AHEAD;
      } finally {
        in.reset();
      }
    } catch (SocketTimeoutException stillThere) {
      return false;
    } catch (IOException reset) {
      return true;
    }
  }

  private byte[] body(int mostBytes) {
    try {
      long length =
          Integer.toUnsignedLong(ByteBuffer.wrap(readFully(Integer.BYTES)).getInt())
              - Integer.BYTES;
      if (length < 0 || length > mostBytes) {
        throw Failures.of(
            SqlState.PROTOCOL_VIOLATION,
            "A message claims %s bytes, and the limit is %s. This port speaks PostgreSQL's protocol.",
            length,
            mostBytes);
      }
      return readFully((int) length);
    } catch (IOException e) {
      throw new Broken(e);
    }
  }

  /** Memory is taken as the bytes come. */
  private byte[] readFully(int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
  }
}
