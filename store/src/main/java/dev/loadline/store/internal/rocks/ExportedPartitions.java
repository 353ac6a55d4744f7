package dev.loadline.store.internal.rocks;

import dev.loadline.store.internal.block.BlockSchema;
import dev.loadline.store.internal.block.BlockWriter;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.layer.SortedRun;
import dev.loadline.store.internal.view.Change;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads single partitions from the pieces of a {@link StoreExport}. Its headings are in order, so a
 * binary search finds a partition, and the other pieces are not read. For one thread.
 */
public final class ExportedPartitions {
  /** What the notes stand under: it sorts after every heading. */
  private static final byte[] END = {Byte.MAX_VALUE};

  private static final byte[] NO_HEADING = {};

  private final IntFunction<byte[]> pieces;

  /** The last heading of each piece that has been read, as [kind:1][key]. */
  private final byte[] @Nullable [] lastHeadings;

  /** Each piece is whole items. */
  public ExportedPartitions(int count, IntFunction<byte[]> pieces) {
    this.pieces = pieces;
    lastHeadings = new byte[count][];
  }

  /** The table's partitions, in order. It reads all of their blocks. */
  public List<Partition> of(int table) {
    List<Partition> partitions = new ArrayList<>();
    read(
        heading(StoreExport.PARTITION, Partition.firstOf(table)),
        heading(StoreExport.PARTITION, Partition.firstOf(table + 1)),
        item -> {
          if (item.kind() == StoreExport.PARTITION) {
            partitions.add(Keys.partitionIn(item.key()));
          }
        });
    return partitions;
  }

  /** It reads all notes. */
  public Optional<byte[]> note(byte[] key) {
    List<byte[]> values = new ArrayList<>();
    read(
        END,
        Arrays.copyOf(END, 2),
        item -> {
          if (Arrays.equals(item.key(), key)) {
            values.add(item.value());
          }
        });
    return values.stream().findFirst();
  }

  /** The writes that make the partition: its blocks, and then its deltas. */
  public List<Change> writes(TableLayout table, Partition partition, Scratch scratch) {
    SortedRun.Builder blocks = new SortedRun.Builder(scratch);
    List<StoreExport.Item> parts = new ArrayList<>();
    read(
        StoreExport.PARTITION,
        partition,
        item -> {
          if (!parts.isEmpty() && !StoreExport.isChunkOf(parts.getFirst().key(), item.key())) {
            join(parts, blocks);
          }
          parts.add(item);
        });
    join(parts, blocks);
    SortedRun.Builder deltas = new SortedRun.Builder(scratch);
    BlockWriter writer = new BlockWriter(BlockSchema.of(table), deltas);
    read(
        StoreExport.PATCHED_PARTITION,
        partition,
        item -> writer.add(StoredDeltas.decode(Keys.row(0, item.key()), item.value())));
    writer.flush();
    return Stream.of(blocks.build(), deltas.build())
        .filter(run -> run.entries() > 0)
        .<Change>map(run -> new Change.Write(partition, run))
        .toList();
  }

  private static void join(List<StoreExport.Item> parts, SortedRun.Builder blocks) {
    if (!parts.isEmpty()) {
      ByteBuffer block =
          ByteBuffer.allocate(parts.stream().mapToInt(part -> part.value().length).sum());
      parts.forEach(part -> block.put(part.value()));
      blocks.accept(parts.getFirst().key(), block.array());
      parts.clear();
    }
  }

  /** The items under one heading. */
  private void read(byte kind, Partition partition, Consumer<StoreExport.Item> items) {
    byte[] heading = heading(kind, partition);
    read(
        heading,
        Arrays.copyOf(heading, heading.length + 1),
        item -> {
          if (item.kind() != kind) {
            items.accept(item);
          }
        });
  }

  /** The headings from one up to another, each followed by its items. */
  private void read(byte[] from, byte[] to, Consumer<StoreExport.Item> items) {
    boolean within = false;
    for (int piece = firstReaching(from); piece < lastHeadings.length; piece++) {
      for (StoreExport.Item item : StoreExport.itemsOf(pieces.apply(piece))) {
        byte[] heading = headingOf(item);
        if (Arrays.compareUnsigned(heading, to) >= 0) {
          return;
        }
        within |= Arrays.compareUnsigned(heading, from) >= 0;
        if (within) {
          items.accept(item);
        }
      }
    }
  }

  /** The first piece with this heading or a later one. */
  private int firstReaching(byte[] heading) {
    int low = 0;
    int found = lastHeadings.length;
    for (int high = found; low < high; ) {
      int middle = (low + high) >>> 1;
      int probe = middle;
      while (probe < high && lastHeadingOf(probe).length == 0) {
        probe++;
      }
      if (probe < high && Arrays.compareUnsigned(lastHeadingOf(probe), heading) < 0) {
        low = probe + 1;
      } else {
        found = probe < high ? probe : found;
        high = middle;
      }
    }
    return found;
  }

  private byte[] lastHeadingOf(int piece) {
    byte[] last = lastHeadings[piece];
    if (last == null) {
      last = NO_HEADING;
      for (StoreExport.Item item : StoreExport.itemsOf(pieces.apply(piece))) {
        byte[] heading = headingOf(item);
        last = heading.length > 0 ? heading : last;
      }
      lastHeadings[piece] = last;
    }
    return last;
  }

  private static byte[] headingOf(StoreExport.Item item) {
    return switch (item.kind()) {
      case StoreExport.PARTITION, StoreExport.PATCHED_PARTITION ->
          heading(item.kind(), Keys.partitionIn(item.key()));
      case StoreExport.NOTE -> END;
      default -> NO_HEADING;
    };
  }

  private static byte[] heading(byte kind, Partition partition) {
    byte[] key = Keys.partition(partition);
    return ByteBuffer.allocate(1 + key.length).put(kind).put(key).array();
  }
}
