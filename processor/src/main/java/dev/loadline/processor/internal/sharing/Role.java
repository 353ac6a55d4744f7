package dev.loadline.processor.internal.sharing;

/** What a node is to do about a segment. */
public enum Role {
  OWNER,
  /** It folds the journal into a store of its own. */
  STANDBY,
  NONE
}
