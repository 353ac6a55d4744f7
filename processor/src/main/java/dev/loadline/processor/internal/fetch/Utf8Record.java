package dev.loadline.processor.internal.fetch;

/** One record's cells, as places in valid UTF-8. A source fills it anew for each record. */
public final class Utf8Record {
  public final byte[] bytes;
  public final int[] starts;
  public final int[] ends;
  public final boolean[] quoted;

  public Utf8Record(byte[] bytes, int fields) {
    this.bytes = bytes;
    starts = new int[fields];
    ends = new int[fields];
    quoted = new boolean[fields];
  }
}
