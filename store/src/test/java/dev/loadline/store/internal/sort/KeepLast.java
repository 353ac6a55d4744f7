package dev.loadline.store.internal.sort;

import dev.loadline.store.Row;

/** Admits every record, and lets the last row of a key win. */
public class KeepLast implements RowSorter.Arbiter {
  @Override
  public boolean admits(int record) {
    return true;
  }

  @Override
  public boolean prefersLater(RowSorter.Origin earlier, RowSorter.Origin later, Row row) {
    return true;
  }

  @Override
  public void kept(int record) {}
}
