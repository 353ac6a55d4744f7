package dev.loadline.sql.internal.operator;

/**
 * Says that a reader wants only the rows with one of some values in a column, and so none with a
 * null. A step may leave any other row out, but makes none up.
 *
 * @param column its place among the step's columns
 * @param byValue whether the rows with one value have to be left out all together, or not at all
 */
public record ScanHint(int column, KeyFilter keys, boolean byValue) {

  /** For an input that has the column at another place. */
  public ScanHint at(int place) {
    return new ScanHint(place, keys, byValue);
  }

  /** For an input whose rows are grouped by the column at this place, and perhaps by others. */
  public ScanHint forGroupsAt(int place) {
    return new ScanHint(place, keys, true);
  }
}
