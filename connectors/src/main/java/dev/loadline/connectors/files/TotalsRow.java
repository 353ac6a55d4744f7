package dev.loadline.connectors.files;

/** What becomes of a CSV file's last row if its first cell is a word such as {@code Total}. */
public enum TotalsRow {
  /** It is a bad row, since it may be a spreadsheet's sum or may be data. */
  REJECT,
  /** It is left out, and not counted. */
  SKIP,
  /** It is a row like any other. */
  LOAD
}
