package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.node.NodeUnavailableException;
import dev.loadline.app.internal.query.QueryService;
import dev.loadline.connectors.internal.kafka.KafkaFaultException;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import dev.loadline.processor.internal.read.StaleTableException;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.StoreException;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Failures as clients get them: each with a SQLSTATE. */
final class Failures {

  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  @SuppressWarnings("AnnotateFormatMethod")
  static StatementException of(SqlState state, String format, Object... facts) {
    return new StatementException(format.formatted(facts)).as(state);
  }

  /** {@code otherwise} is for a statement's fault that has no state of its own. */
  static StatementException of(Throwable failure, SqlState otherwise) {
    SqlState state =
        switch (failure) {
          case StatementException own -> own.state().orElse(otherwise);
          case QueryService.Busy e -> SqlState.INSUFFICIENT_RESOURCES;
          case OutOfMemoryError e -> SqlState.INSUFFICIENT_RESOURCES;
          case SegmentUnavailableException e when e.wasLostDuringRead() ->
              SqlState.SERIALIZATION_FAILURE;
          case StoreException e -> SqlState.SERIALIZATION_FAILURE;
          case SegmentUnavailableException e -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
          case NodeUnavailableException e -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
          case StaleTableException e -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
          case KafkaFaultException e -> SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
          case IllegalArgumentException e -> otherwise;
          default -> {
            LOG.error("A PostgreSQL client's statement failed.", failure);
            yield SqlState.INTERNAL_ERROR;
          }
        };
    return (failure instanceof StatementException own
            ? own
            : new StatementException(
                Objects.requireNonNullElse(failure.getMessage(), failure.toString())))
        .as(state);
  }
}
