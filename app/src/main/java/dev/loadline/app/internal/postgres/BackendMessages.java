package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.catalog.PostgresType;
import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.bytes.BigEndian;
import dev.loadline.store.internal.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Collects what a session sends.
 *
 * <pre>
 * message: [type:1][length, itself included:4][fields]
 * </pre>
 */
final class BackendMessages {

  static final char PARSE_COMPLETE = '1';
  static final char BIND_COMPLETE = '2';
  static final char CLOSE_COMPLETE = '3';
  static final char NO_DATA = 'n';
  static final char EMPTY_QUERY = 'I';
  static final char PORTAL_SUSPENDED = 's';

  final ByteSink bytes = new ByteSink(1024);

  /** Where the length is of the message that has yet to {@link #end}, or -1. */
  private int open = -1;

  void signal(char type) {
    begin(type).end();
  }

  void authentication(int step, String data) {
    begin('R').int32(step).utf8(data).end();
  }

  void parameterStatus(String name, String value) {
    begin('S').text(name).text(value).end();
  }

  void ready(char transactionStatus) {
    begin('Z').int8(transactionStatus).end();
  }

  void complete(String tag) {
    begin('C').text(tag).end();
  }

  void parameters(int[] types) {
    begin('t').int16(types.length);
    Arrays.stream(types).forEach(this::int32);
    end();
  }

  void columns(ResultColumns columns, IntPredicate isBinary) {
    begin('T').int16(columns.names().size());
    for (int i = 0; i < columns.names().size(); i++) {
      ValueType type = columns.types().get(i);
      text(columns.names().get(i))
          .int32(0)
          .int16(0)
          .int32(type.oid())
          .int16(type.postgres().length(type.isArray()))
          .int32(PostgresType.modifier(type.type()))
          .int16(isBinary.test(i) ? 1 : 0);
    }
    end();
  }

  /**
   * A message that a failure has cut short is dropped. The position counts characters from 1, and
   * is 0 for none.
   */
  void error(String severity, StatementException failure, int position) {
    if (open >= 0) {
      bytes.truncate(open - 1);
    }
    begin('E')
        .int8('S')
        .text(severity)
        .int8('V')
        .text(severity)
        .int8('C')
        .text(failure.state().orElse(SqlState.INTERNAL_ERROR).code())
        .int8('M')
        .text(failure.reason());
    if (position > 0) {
      int8('P').text(Integer.toString(position));
    }
    int8(0).end();
  }

  BackendMessages begin(char type) {
    bytes.put(type);
    open = bytes.size();
    return int32(0);
  }

  void end() {
    setInt32(open, bytes.size() - open);
    open = -1;
  }

  BackendMessages int8(int number) {
    bytes.put(number);
    return this;
  }

  BackendMessages int16(int number) {
    bytes.putLow(number, Short.BYTES);
    return this;
  }

  BackendMessages int32(int number) {
    bytes.putLow(number, Integer.BYTES);
    return this;
  }

  BackendMessages int64(long number) {
    bytes.putLow(number, Long.BYTES);
    return this;
  }

  /** A zero byte ends it, so it cannot hold one. */
  BackendMessages text(String text) {
    return utf8(text.replace('\0', '\uFFFD')).int8(0);
  }

  BackendMessages utf8(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    bytes.put(utf8, 0, utf8.length);
    return this;
  }

  void setInt32(int at, int number) {
    BigEndian.putInt(bytes.array(), at, number);
  }
}
