package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.Entries;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that another node holds. Its rows come in pages that start small and grow, so a reader
 * that stops early has fetched little, and a cursor holds nothing that would need closing.
 */
public record RemoteSegmentCopy(Catalog catalog, Staleness staleness, Link link)
    implements SegmentCopy {

  private static final int FIRST_PAGE_BYTES = 2 << 10;
  private static final int LARGEST_PAGE_BYTES = 1 << 20;

  /** Where rows are merged from all partitions, each has a page in memory. */
  private static final int LARGEST_MERGED_PAGE_BYTES = 32 << 10;

  /** The way to the snapshot. */
  public interface Link {

    /** What {@link SegmentQuery#serve} says there, whole, or else an exception. */
    byte[] ask(byte[] question);

    void close();
  }

  @Override
  public <A> A ask(SegmentQuery<A> question) {
    byte[] answer = link.ask(BinaryFields.encode(out -> question.write(out, catalog)));
    return BinaryFields.decode(answer, question::readAnswer);
  }

  @Override
  public Layers layers(Partition partition, Condition wanted) {
    Condition sent = new ConditionCodec(catalog.layout(partition.table())).writableParts(wanted);
    Layer layer =
        new Layer() {
          @Override
          public Entries from(byte[] key) {
            return new Pages(partition, sent, key);
          }

          @Override
          public long estimatedRows() {
            return count(partition, Condition.all()).orElseThrow();
          }
        };
    return new Layers(List.of(layer));
  }

  @Override
  public OptionalLong count(Partition partition, Condition wanted) {
    if (!new ConditionCodec(catalog.layout(partition.table())).canWrite(wanted)) {
      return OptionalLong.empty();
    }
    long count = 0;
    for (byte[] from = Layers.START; from != null; ) {
      PageQuery.Page page = ask(new PageQuery(partition, wanted, from, PageQuery.COUNT_ONLY));
      count += page.count();
      from = page.rest();
    }
    return OptionalLong.of(count);
  }

  @Override
  public void close() {
    link.close();
  }

  private final class Pages implements Entries {

    private final Partition partition;
    private final Condition condition;
    private Iterator<Entry> rows = Collections.emptyIterator();
    private byte @Nullable [] rest;
    private int bytes = FIRST_PAGE_BYTES;

    Pages(Partition partition, Condition condition, byte[] from) {
      this.partition = partition;
      this.condition = condition;
      rest = from;
    }

    @Override
    public @Nullable Entry next() {
      while (!rows.hasNext() && rest != null) {
        PageQuery.Page page = ask(new PageQuery(partition, condition, rest, bytes));
        rows = page.rows().iterator();
        rest = page.rest();
        TableLayout layout = catalog.layout(partition.table());
        int largest =
            layout.partitionsFollowKeyOrder() ? LARGEST_PAGE_BYTES : LARGEST_MERGED_PAGE_BYTES;
        bytes = Math.min(bytes * 8, largest);
      }
      return rows.hasNext() ? rows.next() : null;
    }
  }
}
