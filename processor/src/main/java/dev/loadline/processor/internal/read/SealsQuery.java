package dev.loadline.processor.internal.read;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.query.ViewTables;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which seals does the segment hold? */
record SealsQuery() implements SegmentQuery<List<Seal>> {
  static final String KIND = "seals";

  @Override
  public List<Seal> answer(Snapshot snapshot, Catalog catalog) {
    return catalog.layouts().stream()
            .anyMatch(each -> each.table().name().equals(Seal.TABLE.name()))
        ? Seal.allIn(new ViewTables(catalog, snapshot))
        : List.of();
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    BinaryFields.writeText(out, KIND);
  }

  @Override
  public void writeAnswer(DataOutputStream out, List<Seal> answer) throws IOException {
    ListCodec.write(
        out,
        answer,
        seal -> {
          BinaryFields.writeText(out, seal.column());
          BinaryFields.writeText(out, seal.value());
          BinaryFields.writeText(out, seal.origin().id());
          BinaryFields.writeText(out, seal.origin().token().toString());
          BinaryFields.writeTime(out, seal.origin().time());
          writeIfAny(out, seal.origin().actor());
          writeIfAny(out, seal.origin().reason());
        });
  }

  @Override
  public List<Seal> readAnswer(DataInputStream in) throws IOException {
    return ListCodec.read(
        in,
        item ->
            new Seal(
                BinaryFields.readText(item),
                BinaryFields.readText(item),
                new Seal.Origin(
                    BinaryFields.readText(item),
                    StreamToken.parse(BinaryFields.readText(item)),
                    BinaryFields.readTime(item),
                    item.readBoolean() ? BinaryFields.readText(item) : null,
                    item.readBoolean() ? BinaryFields.readText(item) : null)));
  }

  private static void writeIfAny(DataOutputStream out, @Nullable String text) throws IOException {
    out.writeBoolean(text != null);
    if (text != null) {
      BinaryFields.writeText(out, text);
    }
  }
}
