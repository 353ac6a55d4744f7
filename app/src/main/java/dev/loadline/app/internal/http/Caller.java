package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.query.Admission;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * The client of one request, as its connection shows it. The request's thread makes and closes it,
 * and another thread calls {@link #check} a few times a second.
 *
 * <p>Jetty does not read a connection while its request is handled, and so does not notice a client
 * that leaves. The check reads in its place. Like nginx, it takes the end of the input for leaving.
 */
final class Caller implements Admission.Client, AutoCloseable {

  /** A stretch of a request that is of no use to anybody but its client. */
  interface Stay extends AutoCloseable {
    @Override
    void close();
  }

  private final Thread thread = Thread.currentThread();
  private final EndPoint connection;
  private final AbstractEndPoint socket;
  private int stays;
  private boolean checkedBefore;
  private boolean answered;
  private boolean inputTaken;
  private boolean cutOff;
  private boolean closed;
  private @Nullable Deadline writeLimit;

  Caller(Context context) {
    connection =
        ServletContextRequest.getServletContextRequest(context.req())
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
    socket =
        (AbstractEndPoint) (connection instanceof EndPoint.Wrapper tls ? tls.unwrap() : connection);
  }

  /** Until the result is closed, the client's leaving interrupts this thread. */
  synchronized Stay stay() {
    stays++;
    return () -> {
      synchronized (this) {
        stays--;
      }
    };
  }

  /** After this time, a write that waits for the client ends the request. */
  synchronized void limitWrites(Duration limit) {
    writeLimit = Deadline.after(limit);
  }

  /** Comes before the response's end, after which the input is the next request's. */
  synchronized void answered() {
    answered = true;
  }

  @Override
  public Duration stalledFor() {
    return socket.getWriteFlusher().isPending() || socket.isFillInterested()
        ? Duration.ofMillis(socket.getIdleFor())
        : Duration.ZERO;
  }

  @Override
  public synchronized void check() {
    boolean overdue = writeLimit != null && writeLimit.remaining().isZero();
    if ((overdue && socket.getWriteFlusher().isPending()) || (checkedBefore && hasLeft())) {
      cutOff();
    }
    checkedBefore = true;
  }

  /** Drops the connection, which fails any read or write. */
  @Override
  public synchronized void cutOff() {
    if (!closed) {
      cutOff = true;
      socket.close();
      if (stays > 0) {
        thread.interrupt();
      }
    }
  }

  synchronized boolean isCutOff() {
    return cutOff;
  }

  @Override
  public synchronized void close() {
    closed = true;
    Thread.interrupted();
    if (inputTaken) {
      // A request that was sent ahead has lost its start. Its client sends it again.
      connection.close();
    }
  }

  private boolean hasLeft() {
    if (stays == 0 || answered || closed) {
      return false;
    }
    try {
      ByteBuffer input = BufferUtil.allocate(8192);
      int read = connection.fill(input);
      inputTaken |= read > 0;
      return read < 0;
    } catch (IOException reset) {
      return true;
    }
  }
}
