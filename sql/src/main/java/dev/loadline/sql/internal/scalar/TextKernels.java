package dev.loadline.sql.internal.scalar;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.bytes.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The kernels of {@link Texts} and {@link Patterns}, on UTF-8. */
final class TextKernels {

  /** Appends a row's result, or says that it cannot. */
  private interface Writer {
    boolean write(Vector[] operands, int row, ByteSink out);
  }

  private TextKernels() {}

  static Optional<Kernel> of(RexCall call, Kernels kernels) {
    List<RexNode> operands = call.getOperands();
    String name = call.getOperator().getName();
    if (name.equals("TRIM")) {
      return "BOTH".equals(literal(operands.get(0))) && " ".equals(literal(operands.get(1)))
          ? Optional.of(writing(operands.subList(2, 3), kernels, TextKernels::trim))
          : Optional.empty();
    }
    if (name.equals("SUBSTRING") || name.equals("LEFT")) {
      return Optional.ofNullable(slice(operands, name.equals("LEFT"), kernels));
    }
    if (!operands.stream().allMatch(operand -> SqlTypeUtil.isCharacter(operand.getType()))) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (name) {
          case "UPPER" -> writing(operands, kernels, otherCase('a', 'z'));
          case "LOWER" -> writing(operands, kernels, otherCase('A', 'Z'));
          case "||" -> writing(operands, kernels, TextKernels::concat);
          case "LIKE" -> like(operands, kernels);
          default -> null;
        });
  }

  private static @Nullable Object literal(RexNode node) {
    return node instanceof RexLiteral literal ? Literals.value(literal) : null;
  }

  /** For bounds that are written out. The result shares the operand's bytes. */
  private static @Nullable Kernel slice(List<RexNode> operands, boolean left, Kernels kernels) {
    Object first = left ? (Object) 1 : literal(operands.get(1));
    Object most =
        !left && operands.size() == 2 ? (Object) Integer.MAX_VALUE : literal(operands.getLast());
    if (!(first instanceof Integer from
        && from > 0
        && most instanceof Integer count
        && count >= 0)) {
      return null;
    }
    Kernel texts = kernels.as(ColumnType.STRING, operands.getFirst());
    return (run, selection) -> {
      Vector in = texts.evaluate(run, selection);
      RowSelection present = selection.without(in.nulls());
      byte[] bytes = in.bytes();
      long[] spans = new long[run.size()];
      for (int i = 0; i < present.count(); i++) {
        int row = present.rows()[i];
        int end = Vector.end(in.values()[row]);
        int start = skip(bytes, Vector.start(in.values()[row]), end, from - 1);
        spans[row] = Vector.span(start, skip(bytes, start, end, count));
        if (end - start > Evaluation.MUCH_TEXT) {
          run.defer(row);
        }
      }
      return new Vector(ColumnType.STRING, spans, null, bytes, in.nulls());
    };
  }

  private static int skip(byte[] bytes, int from, int end, int codePoints) {
    int at = from;
    for (int left = codePoints; left > 0 && at < end; left--) {
      do {
        at++;
      } while (at < end && (bytes[at] & 0xC0) == 0x80);
    }
    return at;
  }

  /** For one or two operands. */
  private static Kernel writing(List<RexNode> nodes, Kernels kernels, Writer writer) {
    List<Kernel> operands = nodes.stream().map(o -> kernels.as(ColumnType.STRING, o)).toList();
    return (run, selection) -> {
      Vector[] in = new Vector[operands.size()];
      Arrays.setAll(in, i -> operands.get(i).evaluate(run, selection));
      boolean[] nulls =
          BinaryKernel.eitherNull(in[0].nulls(), in[in.length - 1].nulls(), run.size());
      RowSelection present = selection.without(nulls);
      ByteSink out = new ByteSink(8 * present.count());
      long[] spans = new long[run.size()];
      for (int i = 0; i < present.count(); i++) {
        int row = present.rows()[i];
        int start = out.size();
        run.requireRoom(start);
        if (length(in, row) <= Evaluation.MUCH_TEXT && writer.write(in, row, out)) {
          spans[row] = Vector.span(start, out.size());
        } else {
          run.defer(row);
        }
      }
      return new Vector(ColumnType.STRING, spans, null, out.array(), nulls);
    };
  }

  private static long length(Vector[] texts, int row) {
    long length = 0;
    for (Vector text : texts) {
      length += Vector.end(text.values()[row]) - Vector.start(text.values()[row]);
    }
    return length;
  }

  private static boolean concat(Vector[] texts, int row, ByteSink out) {
    for (Vector text : texts) {
      out.put(text.bytes(), Vector.start(text.values()[row]), Vector.end(text.values()[row]));
    }
    return true;
  }

  private static boolean trim(Vector[] texts, int row, ByteSink out) {
    byte[] bytes = texts[0].bytes();
    int start = Vector.start(texts[0].values()[row]);
    int end = Vector.end(texts[0].values()[row]);
    while (start < end && bytes[start] == ' ') {
      start++;
    }
    while (start < end && bytes[end - 1] == ' ') {
      end--;
    }
    out.put(bytes, start, end);
    return true;
  }

  /** Changes the case of these letters, in text that is all ASCII. */
  private static Writer otherCase(char first, char last) {
    return (texts, row, out) -> {
      int start = out.size();
      concat(texts, row, out);
      byte[] bytes = out.array();
      int all = 0;
      for (int at = start; at < out.size(); at++) {
        all |= bytes[at];
        bytes[at] = (byte) (bytes[at] ^ (bytes[at] >= first && bytes[at] <= last ? 'a' - 'A' : 0));
      }
      return all >= 0;
    };
  }

  private static @Nullable Kernel like(List<RexNode> operands, Kernels kernels) {
    if (operands.size() != 2 || !(literal(operands.get(1)) instanceof String pattern)) {
      return null;
    }
    return LikeKernel.of(kernels.compile(operands.getFirst()), pattern);
  }
}
