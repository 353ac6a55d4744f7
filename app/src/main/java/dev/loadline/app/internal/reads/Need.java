package dev.loadline.app.internal.reads;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.fold.Folded;

/** What one store must have folded in to serve a read. Its text travels between nodes. */
public sealed interface Need {

  boolean isMetBy(Folded store);

  String text();

  static Need parse(String text) {
    if (text.equals(Nothing.TEXT)) {
      return new Nothing();
    }
    return text.contains(":")
        ? new Token(StreamToken.parse(text))
        : new JournalEnd(Long.parseLong(text));
  }

  /** Any state will do. */
  record Nothing() implements Need {

    private static final String TEXT = "nothing";

    @Override
    public boolean isMetBy(Folded store) {
      return true;
    }

    @Override
    public String text() {
      return TEXT;
    }
  }

  /** The commands before a token. */
  record Token(StreamToken token) implements Need {

    @Override
    public boolean isMetBy(Folded store) {
      return store.token().covers(token);
    }

    @Override
    public String text() {
      return token.toString();
    }
  }

  /** The commits before an offset of the journal. */
  record JournalEnd(long offset) implements Need {

    @Override
    public boolean isMetBy(Folded store) {
      return store.place().offset() >= offset;
    }

    @Override
    public String text() {
      return String.valueOf(offset);
    }
  }
}
