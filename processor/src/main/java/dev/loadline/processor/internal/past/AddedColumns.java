package dev.loadline.processor.internal.past;

import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Names the columns that stand beside a table's own, with underscores added to a name that is
 * taken.
 */
final class AddedColumns {
  private final Set<String> taken = new HashSet<>();

  AddedColumns(List<Column> own) {
    own.forEach(column -> taken.add(Names.fold(column.name())));
  }

  Column named(String wish, ColumnType type) {
    String name = wish;
    while (!taken.add(Names.fold(name))) {
      name += "_";
    }
    return new Column(name, type, true);
  }
}
