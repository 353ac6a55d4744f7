package dev.loadline.store.internal.text;

import dev.loadline.store.internal.value.Names;
import org.jspecify.annotations.Nullable;

/** What is known of the spelling of one column in one source: from an option, or from its cells. */
final class ColumnSpelling {

  private final CellParsers source;
  private final String column;
  private @Nullable Spelling spelling;

  /** The cell that showed the spelling; null if an option gave it, or nothing has yet. */
  private @Nullable String proof;

  private boolean presumed;
  private boolean noted;
  private boolean frozen;

  ColumnSpelling(CellParsers source, String column, @Nullable Spelling configured) {
    this.source = source;
    this.column = column;
    this.spelling = configured;
  }

  /** For those cells of the column that always have one spelling. */
  ColumnSpelling fixedAt(Spelling fixed) {
    return new ColumnSpelling(source, column, fixed);
  }

  /**
   * A copy that throws {@link UnsettledException} where it would change. Any thread may ask. What
   * is known never changes, so an older copy gives the same result for a cell, or none.
   */
  synchronized ColumnSpelling frozen() {
    ColumnSpelling copy = new ColumnSpelling(source, column, spelling);
    copy.proof = proof;
    copy.presumed = presumed;
    copy.noted = noted;
    copy.frozen = true;
    return copy;
  }

  @Nullable Spelling known() {
    return spelling;
  }

  /** The decimal mark with which a number neither teaches nor notes anything, or else 0. */
  char settledMark() {
    if (spelling == Spelling.COMMA) {
      return noted || isConfigured() ? ',' : 0;
    }
    return spelling == Spelling.POINT ? '.' : 0;
  }

  boolean isConfigured() {
    return spelling != null && proof == null;
  }

  boolean hasShown(Spelling wanted) {
    return spelling == wanted && !presumed;
  }

  /** Takes a cell that can only have this spelling. The first such cell counts. */
  synchronized void learn(Spelling shown, char[] chars, int from, int to) {
    if (spelling == null) {
      requireThawed();
      spelling = shown;
      proof = new String(chars, from, to - from);
    }
  }

  /** As {@link #learn}, and throws an {@link AmbiguousValueException} if the cells disagree. */
  void require(Spelling shown, char[] chars, int from, int to) {
    learn(shown, chars, from, to);
    if (spelling != shown) {
      throw new AmbiguousValueException(
          new String(chars, from, to - from),
          "has %s, but %s in the same column has %s. %s"
              .formatted(shown, Names.quote(String.valueOf(proof)), spelling, shown.remedy()));
    }
    if (shown != Spelling.POINT) {
      note();
    }
  }

  /**
   * The spelling of a cell that could have either, or an {@link AmbiguousValueException}.
   *
   * @param either one of the two
   * @param likePlainDecimal whether the cell is like {@code 1.234}, in a column for fractions
   */
  Spelling settle(Spelling either, boolean likePlainDecimal, char[] chars, int from, int to) {
    if (spelling == null) {
      requireThawed();
      source.lookAheadFor(this);
    }
    if (spelling == null && likePlainDecimal && source.presumesPoint()) {
      learn(Spelling.POINT, chars, from, to);
      presumed = true;
    }
    Spelling settled = spelling;
    if (settled == null) {
      throw new AmbiguousValueException(
          new String(chars, from, to - from),
          "could have %s or %s, and the rest of the column does not tell. %s"
              .formatted(either, either.rival(), either.remedy()));
    }
    note();
    return settled;
  }

  private void note() {
    if (!noted && proof != null) {
      requireThawed();
      noted = true;
      source.note(
          presumed
              ? "Read %s with a decimal point, since no number has a decimal comma."
                  .formatted(column)
              : "Read %s with %s, as in %s.".formatted(column, spelling, Names.quote(proof)));
    }
  }

  private void requireThawed() {
    if (frozen) {
      throw new UnsettledException();
    }
  }
}
