package dev.loadline.processor.internal.fetch;

import dev.loadline.processor.command.LoadError;
import dev.loadline.store.internal.codec.RowBuilder;
import dev.loadline.store.internal.codec.TableLayout;

/** Sees what a previewed fetch reads, in source order. To end the reading, it throws. */
public interface Tap {

  /** A row, or the key of a deletion. The builder holds it only for the length of the call. */
  void row(TableLayout table, RowBuilder row, boolean deleted);

  /** A bad row, of which any number may come. Repeated keys come last. */
  void reject(LoadError error);

  /** Whether it has ended the reading. */
  boolean hasEnded();
}
