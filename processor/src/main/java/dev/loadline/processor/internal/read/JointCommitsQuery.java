package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** How many joint commands has the segment committed? */
record JointCommitsQuery() implements SegmentQuery<Long> {

  static final String KIND = "joint commits";

  @Override
  public Long answer(Snapshot snapshot, Catalog catalog) {
    return SegmentStore.jointCommitsIn(snapshot);
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, KIND);
  }

  @Override
  public void writeAnswer(DataOutputStream out, Long answer) throws IOException {
    out.writeLong(answer);
  }

  @Override
  public Long readAnswer(DataInputStream in) throws IOException {
    return in.readLong();
  }
}
