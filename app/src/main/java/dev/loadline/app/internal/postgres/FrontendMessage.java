package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.plan.SqlState;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A client's message, read field by field. One that lacks a field is a {@link StatementException}.
 */
final class FrontendMessage {

  final char type;
  private final ByteBuffer body;

  FrontendMessage(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  int size() {
    return body.limit();
  }

  int int8() {
    return need(Byte.BYTES).get();
  }

  /** Unsigned. */
  int int16() {
    return Short.toUnsignedInt(need(Short.BYTES).getShort());
  }

  int int32() {
    return need(Integer.BYTES).getInt();
  }

  long int64() {
    return need(Long.BYTES).getLong();
  }

  /** It ends in a zero byte. */
  String text() {
    int end = body.position();
    while (end < body.limit() && body.get(end) != 0) {
      end++;
    }
    String text = utf8(bytes(end - body.position()));
    int8();
    return text;
  }

  /** It follows its length, which is -1 for null. */
  byte @Nullable [] value() {
    int length = int32();
    return length == -1 ? null : bytes(length);
  }

  byte[] rest() {
    return bytes(body.remaining());
  }

  /** A count, and then so many fields. */
  int[] list(IntSupplier field) {
    return IntStream.range(0, int16()).map(i -> field.getAsInt()).toArray();
  }

  void end() {
    if (body.hasRemaining()) {
      throw Failures.of(
          SqlState.PROTOCOL_VIOLATION,
          "A message has %s bytes after its last field.",
          body.remaining());
    }
  }

  static String utf8(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw Failures.of(
          SqlState.CHARACTER_NOT_IN_REPERTOIRE,
          "A text is not valid UTF-8. Set the client's encoding to that.");
    }
  }

  private byte[] bytes(int count) {
    need(count);
    byte[] bytes = new byte[count];
    body.get(bytes);
    return bytes;
  }

  private ByteBuffer need(int count) {
    if (count < 0 || count > body.remaining()) {
      throw Failures.of(SqlState.PROTOCOL_VIOLATION, "A message ends before its last field.");
    }
    return body;
  }
}
