package dev.loadline.processor.internal.port;

import dev.loadline.store.internal.type.SchemaEdits;

/** A projection's handler that keeps tables of its own under the dataset's names. */
public interface FollowsEdits {

  /** Called once as a node starts, before any claim. */
  void follow(SchemaEdits edits);
}
