package dev.loadline.app.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.export.ExportException;
import dev.loadline.app.internal.node.NodeUnavailableException;
import dev.loadline.app.internal.protocol.CommandLines;
import dev.loadline.app.internal.query.QueryService;
import dev.loadline.app.internal.reads.SegmentMiss;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.StaleTableException;
import dev.loadline.sql.internal.plan.StatementException;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An error as clients get it: {@code application/problem+json}. */
final class Problem extends RuntimeException {

  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);
  private static final String CONTENT_TYPE = "application/problem+json";

  /** The status with which Jetty drops the connection, and so does not end the response. */
  private static final int ABORT = -1;

  private final HttpStatus status;
  private final transient Exchange.Fields extensions;

  Problem(HttpStatus status, @Nullable String detail) {
    this(status, detail, json -> {});
  }

  /** With further fields, for programs. */
  Problem(HttpStatus status, @Nullable String detail, Exchange.Fields extensions) {
    super(Objects.requireNonNullElse(detail, status.getMessage()));
    this.status = status;
    this.extensions = extensions;
  }

  static Problem inSql(HttpStatus status, StatementException failure) {
    StatementException.Position position = failure.position().orElse(null);
    return new Problem(
        status,
        failure.getMessage(),
        json -> {
          if (position != null) {
            json.writeNumberField("line", position.line());
            json.writeNumberField("column", position.column());
          }
        });
  }

  static Problem of(Throwable failure) {
    String message = failure.getMessage();
    return switch (failure) {
      case Problem problem -> problem;
      case StatementException e -> inSql(HttpStatus.BAD_REQUEST, e);
      case ExportException e -> new Problem(HttpStatus.UNPROCESSABLE_CONTENT, message);
      case IllegalArgumentException e -> new Problem(HttpStatus.BAD_REQUEST, message);
      case CommandLines.TooLongException e -> new Problem(HttpStatus.CONTENT_TOO_LARGE, message);
      case QueryService.Busy e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case NodeUnavailableException e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case SegmentUnavailableException e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case StaleTableException e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case SnapshotException e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case KafkaFaultException e -> new Problem(HttpStatus.SERVICE_UNAVAILABLE, message);
      case SegmentMiss e ->
          new Problem(
              e.isLasting() ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.MISDIRECTED_REQUEST,
              message);
      case HttpResponseException e -> new Problem(HttpStatus.forStatus(e.getStatus()), message);
      case UncheckedIOException e when e.getCause() instanceof InterruptedIOException ->
          of(e.getCause());
      case IOException e -> new Problem(HttpStatus.BAD_REQUEST, "The request broke off.");
      default -> {
        LOG.error("An HTTP request failed.", failure);
        yield new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "The node failed: " + failure);
      }
    };
  }

  /** Answers with the failure. A response that has begun is cut off, so that it cannot pass. */
  static void respond(Throwable failure, Context context) {
    Problem problem = of(failure);
    try {
      if (context.res().isCommitted()) {
        context.res().sendError(ABORT);
      } else {
        context.res().resetBuffer();
        context.removeHeader("Content-Disposition");
        if (context.method().equals(HandlerType.POST)) {
          // Jetty drops a connection whose request's body is unread, and too late to tell the
          // client.
          context.header(Header.CONNECTION, "close");
        }
        Exchange.respond(context, problem.status, CONTENT_TYPE, problem.json());
      }
    } catch (IOException e) {
      LOG.debug("A client left before its answer.", e);
    }
  }

  byte[] json() throws IOException {
    return Exchange.object(this::writeFields);
  }

  void writeFields(JsonGenerator json) throws IOException {
    json.writeStringField("title", status.getMessage());
    json.writeNumberField("status", status.getCode());
    json.writeStringField("detail", getMessage());
    extensions.write(json);
  }

  /** Answers requests that are too malformed to reach a route. */
  static final class ForJetty implements Request.Handler {

    @Override
    public boolean handle(Request request, Response response, Callback callback)
        throws IOException {
      String detail = (String) request.getAttribute(ErrorHandler.ERROR_MESSAGE);
      Problem problem = new Problem(HttpStatus.forStatus(response.getStatus()), detail);
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, CONTENT_TYPE);
      response.write(true, ByteBuffer.wrap(problem.json()), callback);
      return true;
    }
  }
}
