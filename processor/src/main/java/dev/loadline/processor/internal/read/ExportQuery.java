package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.bytes.ByteSink;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StoreExport;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** What is the next page of all that the segment holds, and how far has it folded? */
@SuppressWarnings("ArrayRecordComponent")
public record ExportQuery(byte[] from) implements SegmentQuery<ExportQuery.Found> {

  static final String KIND = "export";

  /** The page's items are joined. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Found(FoldPosition folded, byte[] items, byte[] next) {}

  static ExportQuery read(DataInputStream in) throws IOException {
    return new ExportQuery(BinaryFields.readBytes(in));
  }

  @Override
  public Found answer(Snapshot snapshot, Catalog catalog) {
    ByteSink items = new ByteSink(1 << 16);
    byte[] next = StoreExport.writePage(snapshot, from, item -> items.put(item, 0, item.length));
    return new Found(SegmentStore.foldedIn(snapshot).orElseThrow(), items.toArray(), next);
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, KIND);
    BinaryFields.writeBytes(out, from);
  }

  @Override
  public void writeAnswer(DataOutputStream out, Found answer) throws IOException {
    answer.folded.write(out);
    BinaryFields.writeBytes(out, answer.items);
    BinaryFields.writeBytes(out, answer.next);
  }

  @Override
  public Found readAnswer(DataInputStream in) throws IOException {
    return new Found(FoldPosition.read(in), BinaryFields.readBytes(in), BinaryFields.readBytes(in));
  }
}
