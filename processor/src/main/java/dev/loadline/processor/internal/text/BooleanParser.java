package dev.loadline.processor.internal.text;

import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.BadValueException;
import dev.loadline.store.internal.value.CellWriter;

/** Reads the usual spellings of true and false, in any letter case. */
final class BooleanParser implements ValueParser {

  /** In pairs, false first. */
  private static final String[] SPELLINGS = {
    "false", "true", "0", "1", "f", "t", "n", "y", "no", "yes", "off", "on", "0.0", "1.0"
  };

  @Override
  public void parse(char[] chars, int from, int to, CellWriter out) {
    for (int i = 0; i < SPELLINGS.length; i++) {
      if (spells(SPELLINGS[i], chars, from, to)) {
        out.integer(i % 2);
        return;
      }
    }
    throw new BadValueException(
        new String(chars, from, to - from), ColumnType.BOOLEAN, "write true or false");
  }

  @Override
  public ValueParser frozen() {
    return this;
  }

  private static boolean spells(String word, char[] chars, int from, int to) {
    if (word.length() != to - from) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (Character.toLowerCase(chars[from + i]) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
