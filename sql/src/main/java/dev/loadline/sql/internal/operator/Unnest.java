package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.sql.internal.scalar.SqlArrays;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.batch.Vector;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** UNNEST: a row for each element of each row's array. Elements are made as they are read. */
final class Unnest implements Operator {

  private static final int MOST_ROWS = 4096;
  private static final int MOST_BYTES = 1 << 20;

  private final Operator input;
  private final RelDataType arrayType;
  private final Encoding arrays;
  private final Encoding elements;
  private final boolean withOrdinality;

  Unnest(Uncollect unnest, OperatorCompiler nodes) {
    List<RelDataTypeField> fields = unnest.getInput().getRowType().getFieldList();
    if (fields.size() > 1) {
      throw Errors.unsupported(SqlParserPos.ZERO, "UNNEST of several arrays");
    }
    input = nodes.of(unnest.getInput());
    arrayType = fields.getFirst().getType();
    arrays = Encoding.of(arrayType);
    elements = Encoding.of(unnest.getRowType().getFieldList().getFirst().getType());
    withOrdinality = unnest.withOrdinality;
  }

  @Override
  public List<Batches> open(Execution run) {
    return input.open(run).stream()
        .map(part -> part.flatMap(batch -> new Cursor(batch.column(0), run)))
        .toList();
  }

  private final class Cursor implements Batches {

    private final Vector rows;
    private final Execution run;
    private int row;
    private Iterator<@Nullable Object> rest = Collections.emptyIterator();
    private long ordinal;

    Cursor(Vector rows, Execution run) {
      this.rows = rows;
      this.run = run;
    }

    @Override
    public @Nullable Batch next() {
      run.checkGuard();
      Vector values = new Vector(elements.type(), 0);
      Vector ordinals = new Vector(ColumnType.INT, 0);
      while (values.size() < MOST_ROWS && values.bytes().length < MOST_BYTES) {
        if (rest.hasNext()) {
          elements.add(values, rest.next());
          if (withOrdinality) {
            Encoding.of(ColumnType.INT).add(ordinals, ++ordinal);
          }
        } else if (row < rows.size()) {
          Object array = arrays.get(rows, row++);
          rest =
              array == null
                  ? Collections.emptyIterator()
                  : SqlArrays.elements(array, arrayType).iterator();
          ordinal = 0;
        } else {
          break;
        }
      }
      Vector[] columns = withOrdinality ? new Vector[] {values, ordinals} : new Vector[] {values};
      return values.size() == 0 ? null : Batch.of(columns, null);
    }
  }
}
