package dev.loadline.processor.internal.read;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.fold.Folded;
import dev.loadline.processor.internal.fold.History;
import dev.loadline.processor.internal.fold.SegmentStore;
import dev.loadline.processor.internal.journal.Fields;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Optional;

/** What does the segment keep under a command's id? */
public record AnswerTo(String id) implements Question<AnswerTo.Found> {

  static final String KIND = "answer";

  /** The kept answer, and the token up to which the segment has answered. */
  public record Found(StreamToken token, Optional<History.Kept> kept) {}

  static AnswerTo read(DataInputStream in) throws IOException {
    return new AnswerTo(Fields.readText(in));
  }

  @Override
  public Found answer(Snapshot snapshot, Catalog catalog) {
    return new Found(
        SegmentStore.foldedIn(snapshot).map(Folded::token).orElse(StreamToken.START),
        new History(snapshot).find(id));
  }

  @Override
  public void write(DataOutputStream out, Catalog catalog) throws IOException {
    Fields.writeText(out, KIND);
    Fields.writeText(out, id);
  }

  @Override
  public void writeAnswer(DataOutputStream out, Found answer) throws IOException {
    Fields.writeText(out, answer.token.toString());
    Lists.write(out, answer.kept.stream().toList(), kept -> kept.write(out));
  }

  @Override
  public Found readAnswer(DataInputStream in) throws IOException {
    return new Found(
        StreamToken.parse(Fields.readText(in)),
        Lists.read(in, History.Kept::read).stream().findFirst());
  }
}
