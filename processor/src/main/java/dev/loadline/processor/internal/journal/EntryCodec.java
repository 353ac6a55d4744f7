package dev.loadline.processor.internal.journal;

import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * An entry's bytes, in {@link BinaryFields}. A list is [count:4] and then its elements.
 *
 * <pre>
 * schema:  S [sequence:8][schema JSON:text][list of [table:4][run]]
 * answer:  A [sequence:8][id:text][id use:1][fingerprint:text][time][outcome:bytes][steps:list]
 * dry run: V, an answer's fields, and then [uncommitted steps:list]
 * step:    [kind:1][name:text][list of [table:4][condition:text]][changes:list]
 * change:  [D or W][table:4][partition:bytes][run, if W][has old rows:1][run, if so]
 * run:     list of [last key:bytes][packed block:bytes]
 * </pre>
 */
final class EntryCodec {

  private static final char SCHEMA = 'S';
  private static final char ANSWER = 'A';
  private static final char DRY_RUN = 'V';
  private static final char DROP = 'D';
  private static final char WRITE = 'W';

  private EntryCodec() {}

  static void write(DataOutputStream out, JournalEntry entry) throws IOException {
    out.writeByte(
        entry instanceof JournalEntry.Answer answer
            ? answer.uncommitted().isEmpty() ? ANSWER : DRY_RUN
            : SCHEMA);
    out.writeLong(entry.sequence());
    switch (entry) {
      case JournalEntry.SchemaChange change -> {
        BinaryFields.writeText(out, SchemaJson.write(change.schema()));
        out.writeInt(change.restated().size());
        for (var table : change.restated().entrySet()) {
          out.writeInt(table.getKey());
          write(out, table.getValue());
        }
      }
      case JournalEntry.Answer answer -> {
        BinaryFields.writeText(out, answer.id());
        out.writeByte(answer.idUse().code);
        BinaryFields.writeText(out, answer.fingerprint());
        BinaryFields.writeTime(out, answer.time());
        BinaryFields.writeBytes(out, answer.outcome());
        write(out, answer.steps());
        if (!answer.uncommitted().isEmpty()) {
          write(out, answer.uncommitted());
        }
      }
    }
  }

  private static void write(DataOutputStream out, List<Step> steps) throws IOException {
    out.writeInt(steps.size());
    for (Step step : steps) {
      write(out, step);
    }
  }

  private static void write(DataOutputStream out, Step step) throws IOException {
    out.writeByte(step.kind().code);
    BinaryFields.writeText(out, step.name());
    out.writeInt(step.conditions().size());
    for (Step.Unloading unloading : step.conditions()) {
      out.writeInt(unloading.table());
      BinaryFields.writeText(out, unloading.condition());
    }
    out.writeInt(step.changes().size());
    for (Step.Applied applied : step.changes()) {
      Change change = applied.change();
      out.writeByte(change instanceof Change.Write ? WRITE : DROP);
      out.writeInt(change.partition().table());
      BinaryFields.writeBytes(out, change.partition().cell());
      if (change instanceof Change.Write write) {
        write(out, write.entries());
      }
      out.writeBoolean(applied.oldRows() != null);
      if (applied.oldRows() != null) {
        write(out, applied.oldRows());
      }
    }
  }

  private static void write(DataOutputStream out, SortedRun run) throws IOException {
    out.writeInt(run.blocks());
    run.copyBlocksTo(
        (lastKey, packed) -> {
          try {
            BinaryFields.writeBytes(out, lastKey);
            BinaryFields.writeBytes(out, packed);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Reads the rest of the entry whose first byte is {@code type}. Its rows go to the scratch. */
  static JournalEntry read(int type, DataInputStream in, Scratch scratch) throws IOException {
    long sequence = in.readLong();
    return switch (type) {
      case SCHEMA ->
          new JournalEntry.SchemaChange(
              sequence, SchemaJson.read(BinaryFields.readText(in)), readRestated(in, scratch));
      case ANSWER, DRY_RUN ->
          new JournalEntry.Answer(
              sequence,
              BinaryFields.readText(in),
              constant(in, JournalEntry.IdUse.values(), use -> use.code),
              BinaryFields.readText(in),
              BinaryFields.readTime(in),
              BinaryFields.readBytes(in),
              list(in, steps -> readStep(steps, scratch)),
              type == ANSWER ? List.of() : list(in, steps -> readStep(steps, scratch)));
      default -> throw unknown(type);
    };
  }

  private static SortedMap<Integer, SortedRun> readRestated(DataInputStream in, Scratch scratch)
      throws IOException {
    SortedMap<Integer, SortedRun> tables = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      tables.put(in.readInt(), readRun(in, scratch));
    }
    return tables;
  }

  private static Step readStep(DataInputStream in, Scratch scratch) throws IOException {
    return new Step(
        constant(in, Step.Kind.values(), kind -> kind.code),
        BinaryFields.readText(in),
        list(in, next -> new Step.Unloading(next.readInt(), BinaryFields.readText(next))),
        list(in, next -> readChange(next, scratch)));
  }

  private static Step.Applied readChange(DataInputStream in, Scratch scratch) throws IOException {
    int type = in.readUnsignedByte();
    Partition partition = new Partition(in.readInt(), BinaryFields.readBytes(in));
    Change change =
        switch (type) {
          case DROP -> new Change.Drop(partition);
          case WRITE -> new Change.Write(partition, readRun(in, scratch));
          default -> throw unknown(type);
        };
    return new Step.Applied(change, in.readBoolean() ? readRun(in, scratch) : null);
  }

  private static SortedRun readRun(DataInputStream in, Scratch scratch) throws IOException {
    SortedRun.Builder run = new SortedRun.Builder(scratch);
    for (int left = in.readInt(); left > 0; left--) {
      run.accept(BinaryFields.readBytes(in), BinaryFields.readBytes(in));
    }
    return run.build();
  }

  private static <T> List<T> list(DataInputStream in, BinaryFields.Decoder<T> element)
      throws IOException {
    List<T> elements = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      elements.add(element.read(in));
    }
    return elements;
  }

  private static <T> T constant(DataInputStream in, T[] all, ToIntFunction<T> codeOf)
      throws IOException {
    int code = in.readUnsignedByte();
    return Arrays.stream(all)
        .filter(constant -> codeOf.applyAsInt(constant) == code)
        .findFirst()
        .orElseThrow(() -> unknown(code));
  }

  private static IOException unknown(int code) {
    return new IOException("It holds the unknown code " + code + ".");
  }
}
