package dev.loadline.processor.internal.read;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.history.Excerpt;
import dev.loadline.processor.internal.journal.Fields;
import dev.loadline.processor.internal.json.OutcomeJson;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Which are the segment's last answers before an entry of its journal? */
public record ExcerptBefore(long entry) implements Question<Excerpt> {

  static final String KIND = "excerpt";

  static ExcerptBefore read(DataInputStream in) throws IOException {
    return new ExcerptBefore(in.readLong());
  }

  @Override
  public Excerpt answer(Snapshot snapshot, Catalog catalog) {
    return Excerpt.of(snapshot, entry);
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    Fields.writeText(out, KIND);
    out.writeLong(entry);
  }

  @Override
  public void writeAnswer(DataOutputStream out, Excerpt answer) throws IOException {
    Fields.writeText(out, answer.token().toString());
    Lists.write(
        out,
        answer.items(),
        item -> {
          out.writeLong(item.entry());
          Fields.writeBytes(out, OutcomeJson.write(item.outcome()));
        });
  }

  @Override
  public Excerpt readAnswer(DataInputStream in) throws IOException {
    return new Excerpt(
        StreamToken.parse(Fields.readText(in)),
        Lists.read(
            in,
            item -> new Excerpt.Item(item.readLong(), OutcomeJson.read(Fields.readBytes(item)))));
  }
}
