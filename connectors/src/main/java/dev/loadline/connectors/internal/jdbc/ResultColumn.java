package dev.loadline.connectors.internal.jdbc;

import dev.loadline.processor.source.FieldUse;
import dev.loadline.processor.source.Records;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A result's column that the topic may read.
 *
 * @param field its place in the header, which is one less than JDBC's number for it
 * @param spelled whether its values go to the loader as text
 */
record ResultColumn(int field, String typeName, ColumnKind kind, boolean spelled) {

  static List<String> labels(ResultSetMetaData result) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int column = 1; column <= result.getColumnCount(); column++) {
      String label = result.getColumnLabel(column);
      // PostgreSQL's name for an expression that has none. Several may have it.
      labels.add(label == null || label.equals("?column?") ? "" : label);
    }
    return labels;
  }

  static List<ResultColumn> readBy(Records records, ResultSetMetaData result) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int field = 0; field < result.getColumnCount(); field++) {
      FieldUse use = records.use(field);
      if (use.read()) {
        ColumnKind kind = ColumnKind.of(result, field + 1);
        String typeName = Names.printable(String.valueOf(result.getColumnTypeName(field + 1)));
        boolean numberIntoString =
            kind == ColumnKind.NUMBER && use.type().equals(Optional.of(ColumnType.STRING));
        columns.add(new ResultColumn(field, typeName, kind, kind.isSpelled() || numberIntoString));
      }
    }
    return columns;
  }

  void copy(ResultSet row, Records records) throws SQLException {
    if (kind == ColumnKind.UNFIT) {
      records.unfit(
          field, "has the type " + typeName + ". Convert it to text or a number in the query.");
      return;
    }
    Object value = kind.read(row, field + 1);
    if (value != null && spelled) {
      char[] text = Values.text(value).toCharArray();
      records.text(field, text, 0, text.length, true);
    } else {
      records.value(field, value);
    }
  }
}
