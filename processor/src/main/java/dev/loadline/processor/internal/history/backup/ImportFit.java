package dev.loadline.processor.internal.history.backup;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Refuses an import that would lose or misread a value. */
final class ImportFit {

  private ImportFit() {}

  static void require(List<Schema> old, Definition dataset) {
    if (old.getFirst().segments() != old.size()) {
      throw new DatasetException(
          "The dataset had %s segments, but only %s are in the folder. Nothing was imported."
              .formatted(old.getFirst().segments(), old.size()));
    }
    Set<String> conflicts = new LinkedHashSet<>();
    for (Schema schema : old) {
      for (TableLayout layout : schema.catalog().layouts()) {
        Table stored = layout.table();
        Table declared = dataset.tables().get(stored.name());
        if (declared != null) {
          stored.columns().forEach(column -> compare(column, declared).ifPresent(conflicts::add));
        } else if (!Catalog.isHidden(stored.name())) {
          conflicts.add("table " + stored + " is not declared");
        }
      }
    }
    if (!conflicts.isEmpty()) {
      throw new DatasetException(
          "Dataset %s does not fit what it is to import: %s. Nothing was imported. Correct the dataset file."
              .formatted(dataset.name(), String.join("; ", conflicts)));
    }
  }

  private static Optional<String> compare(Column stored, Table declared) {
    String name = declared + "." + stored.name();
    Optional<Column> now = declared.findColumn(stored.name());
    if (now.isEmpty()) {
      return Optional.of("column " + name + " is not declared");
    }
    return now.map(Column::type)
        .filter(type -> !type.equals(stored.type()))
        .map(type -> "%s was %s, but is declared as %s".formatted(name, stored.type(), type));
  }
}
