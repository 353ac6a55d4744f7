package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.query.PreparedQuery;
import dev.loadline.store.Column;
import java.util.List;

/** The columns of a statement's rows. */
record ResultColumns(List<String> names, List<ValueType> types) {

  ResultColumns {
    if (names.size() > Short.MAX_VALUE) {
      throw Failures.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "The protocol carries at most %s columns. Select fewer.",
          Short.MAX_VALUE);
    }
  }

  static ResultColumns of(PreparedQuery query) {
    return new ResultColumns(
        query.columns().stream().map(Column::name).toList(), query.columnTypes());
  }
}
