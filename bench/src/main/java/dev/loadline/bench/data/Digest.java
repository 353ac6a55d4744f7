package dev.loadline.bench.data;

/** A number of rows and the sum of their hashes, which does not depend on their order. */
public record Digest(long rows, long hashes) {

  public static final Digest EMPTY = new Digest(0, 0);
}
