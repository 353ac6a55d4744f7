package dev.loadline.processor.internal.projection.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.json.JsonCells;
import dev.loadline.processor.projection.ChangeEvent;
import dev.loadline.processor.projection.PublishedOperation;
import dev.loadline.processor.projection.RowChanged;
import dev.loadline.store.Table;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a record that say where it came from. Successive changes mostly share them, so they
 * are written once for all of those.
 */
final class SourceJson {
  static final byte[] AFTER = ",\"after\":".getBytes(UTF_8);

  private static final byte[] CREATE = start("c");
  private static final byte[] UPDATE = start("u");
  private static final byte[] DELETE = start("d");
  private static final byte[] READ = start("r");

  private final String dataset;
  private final JsonCells out = new JsonCells(new ByteSink(256));
  private @Nullable PublishedOperation operation;
  private @Nullable Table table;
  private @Nullable String topic;
  private @Nullable String trigger;
  private byte[] beforeOrder = {};
  private byte[] sourceStart = {};
  private byte[] sourceRest = {};

  SourceJson(String dataset) {
    this.dataset = dataset;
  }

  /** Commands can share an id, across segments and once it is forgotten. This is unique. */
  static String id(PublishedOperation operation) {
    return operation.segment() + "/" + operation.token();
  }

  /** A change's record, up to its old row. */
  static byte[] startOf(RowChanged.Kind kind) {
    return switch (kind) {
      case CREATE -> CREATE;
      case UPDATE -> UPDATE;
      case DELETE -> DELETE;
      case READ -> READ;
    };
  }

  private static byte[] start(String op) {
    return ("{\"op\":\"" + op + "\",\"before\":").getBytes(UTF_8);
  }

  @SuppressWarnings("ReferenceEquality")
  void moveTo(ChangeEvent event) {
    RowChanged change = event instanceof RowChanged own ? own : null;
    if (event.operation() != operation) {
      operation = event.operation();
      beforeOrder =
          (",\"transaction\":{\"id\":\"" + id(operation) + "\",\"total_order\":").getBytes(UTF_8);
      out.raw(",\"ts_ms\":");
      out.integer(operation.time().toEpochMilli());
      out.raw(",\"source\":{\"name\":");
      out.string(dataset);
      out.raw(",\"segment\":" + operation.segment());
      sourceStart = out.take();
    } else if (change != null
        && change.table() == table
        && Objects.equals(change.topic(), topic)
        && Objects.equals(change.trigger(), trigger)) {
      return;
    }
    table = change == null ? null : change.table();
    topic = change == null ? null : change.topic();
    trigger = change == null ? null : change.trigger();
    Outcome outcome = event.operation().outcome();
    if (outcome == null) {
      out.raw(",\"snapshot\":true");
    } else {
      field("command", outcome.id());
      field("token", outcome.token());
      field("operation", outcome.command() == null ? null : outcome.command().operation().name());
    }
    field("table", table == null ? null : table.name());
    field("topic", topic);
    field("trigger", trigger);
    sourceRest = out.take();
  }

  /** Opens {@code transaction}. */
  byte[] beforeOrder() {
    return beforeOrder;
  }

  /** Has the time, and opens {@code source}. */
  byte[] sourceStart() {
    return sourceStart;
  }

  /** Leaves {@code source} open. */
  byte[] sourceRest() {
    return sourceRest;
  }

  private void field(String name, @Nullable String value) {
    if (value != null) {
      out.raw(",\"");
      out.raw(name);
      out.raw("\":");
      out.string(value);
    }
  }
}
