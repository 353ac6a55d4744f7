package dev.loadline.connectors.internal.jdbc;

import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.SourceColumn;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.text.CellParser;
import dev.loadline.store.internal.text.ParseOptions;
import dev.loadline.store.internal.type.BadValueException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns a field's numbers, as the database spelled them, into values. Left as text, they would be
 * held to the rules of files, by which {@code 1.234} reads in two ways.
 *
 * @param type that of the numeric columns that the field fills
 * @param floating whether the database has them as doubles or floats
 */
record NumberText(int field, ColumnType type, boolean floating) {

  static boolean canFill(ColumnType type) {
    return switch (type.kind()) {
      case INT, LONG, DECIMAL, DOUBLE -> true;
      default -> false;
    };
  }

  /** Each of the field's cells must be text or null. Any thread may call it. */
  void convert(SourceBatch batch) {
    CellParser parser = CellParser.of(type, ParseOptions.WITH_POINT);
    SourceColumn cells = batch.column(field);
    Vector values = new Vector(type, batch.size());
    Map<Integer, Object> unusual = new HashMap<>();
    for (int row = 0, texts = 0; row < batch.size(); row++) {
      texts = row < texts ? texts : cells.endOfTexts(row, batch.size());
      row = parser.parseCommon(cells.bytes(), cells.spans(), row, texts, values);
      if (row == batch.size()) {
        break;
      }
      long span = cells.isText(row) ? cells.spans()[row] : 0;
      try {
        parser.parse(cells.bytes(), Vector.start(span), Vector.end(span), false, values);
      } catch (BadValueException e) {
        values.addNull();
        unusual.put(row, number(String.valueOf(cells.get(row))));
      }
    }
    batch.setValues(field, values);
    unusual.forEach(cells::value);
  }

  /** NaN and the infinities end in a letter. */
  private Object number(String text) {
    boolean named = text.charAt(text.length() - 1) > '9';
    return floating || named ? (Object) Double.valueOf(text) : new BigDecimal(text);
  }
}
