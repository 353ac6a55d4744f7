package dev.loadline.processor.internal.history.backup;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Widening;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Refuses an import that would lose or misread a value. */
final class ImportFit {

  private ImportFit() {}

  static void require(OldSegments source, Definition dataset) {
    List<Schema> old = source.schemas();
    if (old.getFirst().segments() != old.size()) {
      throw new DatasetException(
          "The dataset had %s segments, but only %s are in the folder. Nothing was imported."
              .formatted(old.getFirst().segments(), old.size()));
    }
    Set<String> conflicts = new LinkedHashSet<>();
    for (Catalog catalog : source.catalogs()) {
      for (TableLayout layout : catalog.layouts()) {
        Table stored = layout.table();
        Table declared = dataset.tables().get(stored.name());
        if (declared != null) {
          stored.columns().stream()
              .filter(column -> !dataset.edits().drops(stored.name(), column.name()))
              .forEach(column -> compare(column, declared).ifPresent(conflicts::add));
        } else if (!Catalog.isHidden(stored.name()) && !dataset.edits().drops(stored.name())) {
          conflicts.add("table " + stored + " is not declared");
        }
      }
    }
    if (!conflicts.isEmpty()) {
      throw new DatasetException(
          "Dataset %s does not fit what it is to import: %s. Nothing was imported. Correct the dataset file, or say what is meant under renamed or dropped."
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
        .filter(type -> !Widening.allows(stored.type(), type))
        .map(type -> "%s was %s, but is declared as %s".formatted(name, stored.type(), type));
  }
}
