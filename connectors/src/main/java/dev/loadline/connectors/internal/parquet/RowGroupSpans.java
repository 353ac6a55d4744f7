package dev.loadline.connectors.internal.parquet;

import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.RowGroupPredicate;
import java.util.ArrayList;
import java.util.List;

/**
 * Divides a file into runs of row groups, to be decoded in turn. Hardwood decodes several pages
 * ahead, and some writers make one page of a whole group.
 */
final class RowGroupSpans {

  /** Smaller groups are joined up to this size. */
  private static final long SPAN_BYTES = 4_000_000;

  /** Up to this size, one starts to decode while the one before it is read. */
  private static final long EARLY_BYTES = 16_000_000;

  /** Some row groups, and whether they are few enough bytes to be decoded early. */
  record Span(RowGroupPredicate groups, boolean isSmall) {}

  private RowGroupSpans() {}

  static List<Span> of(List<RowGroup> all) {
    List<RowGroup> groups = all.stream().filter(group -> group.numRows() > 0).toList();
    List<Span> spans = new ArrayList<>();
    int first = 0;
    long bytes = 0;
    for (int last = 0; last < groups.size(); last++) {
      bytes += groups.get(last).totalByteSize();
      if (bytes >= SPAN_BYTES || last == groups.size() - 1) {
        spans.add(
            new Span(
                RowGroupPredicate.byteRange(
                    middle(groups.get(first)), middle(groups.get(last)) + 1),
                bytes <= EARLY_BYTES));
        first = last + 1;
        bytes = 0;
      }
    }
    return spans;
  }

  /** A byte range takes the groups whose middle it holds. */
  private static long middle(RowGroup group) {
    long stored =
        group.columns().stream().mapToLong(chunk -> chunk.metaData().totalCompressedSize()).sum();
    return group.columns().getFirst().chunkStartOffset() + stored / 2;
  }
}
