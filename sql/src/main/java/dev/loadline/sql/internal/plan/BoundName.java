package dev.loadline.sql.internal.plan;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A column's name with its table's, and the query whose FROM has that table. */
final class BoundName extends SqlIdentifier {

  final SqlSelect query;

  /** How many queries lie around that one. */
  final int depth;

  BoundName(String table, String column, SqlSelect query, int depth, SqlParserPos place) {
    super(List.of(table, column), place);
    this.query = query;
    this.depth = depth;
  }

  /** Another node for the same column, since Calcite tells nodes apart by identity. */
  BoundName at(SqlParserPos place) {
    return new BoundName(names.getFirst(), names.getLast(), query, depth, place);
  }
}
