package dev.loadline.store;

/**
 * One computed column of {@link Query#aggregate}. Nulls are left out; with no value at all, a count
 * is 0 and the others are null. Sums of ints and longs are longs, and sums of decimals are exact.
 *
 * @param name the result's column, which is the source column's name unless {@link #as} changes it
 */
public record Aggregate(Function function, String column, String name) {

  /** What is computed. */
  public enum Function {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVERAGE
  }

  /** The number of rows, as the column {@code count}. */
  public static Aggregate count() {
    return new Aggregate(Function.COUNT, "", "count");
  }

  public static Aggregate sum(String column) {
    return new Aggregate(Function.SUM, column, column);
  }

  public static Aggregate min(String column) {
    return new Aggregate(Function.MIN, column, column);
  }

  public static Aggregate max(String column) {
    return new Aggregate(Function.MAX, column, column);
  }

  /** The mean, as a double. */
  public static Aggregate average(String column) {
    return new Aggregate(Function.AVERAGE, column, column);
  }

  public Aggregate as(String resultName) {
    return new Aggregate(function, column, resultName);
  }
}
