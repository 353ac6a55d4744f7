package dev.loadline.bench.data;

/** A day's rows in each table. */
public record Holdings(Digest trades, Digest availability, Digest bookTotals) {

  public static final Holdings NOTHING = new Holdings(Digest.EMPTY, Digest.EMPTY, Digest.EMPTY);

  /** Reads a day's rows of one table. */
  public interface Reader {
    Digest read(Table table) throws Exception;
  }

  public static Holdings read(Shape shape, Reader reader) throws Exception {
    return new Holdings(
        reader.read(shape.trades()),
        reader.read(Table.AVAILABILITY),
        reader.read(Table.BOOK_TOTALS));
  }
}
