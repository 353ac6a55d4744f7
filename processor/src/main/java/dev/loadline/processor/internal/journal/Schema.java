package dev.loadline.processor.internal.journal;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.Column;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.type.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the journal must know of a dataset to be read: ids for tables and columns, the segment
 * count, and which triggers derived its rows.
 *
 * @param triggers each trigger's fingerprint, by name
 * @param adopted the Java triggers that have not changed since their fingerprint was only the name
 *     of their class
 */
public record Schema(
    int segments,
    Catalog catalog,
    Map<String, String> triggers,
    Staleness staleness,
    Set<String> adopted) {

  /** The schema of a segment that has none yet. */
  public static final Schema NONE =
      new Schema(0, Catalog.EMPTY, Map.of(), Staleness.NONE, Set.of());

  /**
   * The schema for the dataset: under this version if nothing that the journal records has changed
   * and no backfill has failed, and else under the next.
   *
   * @throws DatasetException if the dataset would lose or misread stored rows
   */
  public Schema evolveTo(Definition dataset) {
    Catalog renamed = catalog.renamedBy(dataset.edits(), dataset.tables().values());
    List<String> conflicts =
        new ArrayList<>(renamed.conflictsWith(dataset.tables().values(), dataset.edits()));
    dataset.routingColumn().ifPresent(column -> checkRoutesStay(renamed, column, conflicts));
    if (version() > 0 && segments != dataset.segments()) {
      conflicts.addFirst(
          "it has " + segments + " segments, but is declared with " + dataset.segments());
    }
    if (!conflicts.isEmpty()) {
      throw new DatasetException(
          "Dataset %s does not fit its stored data: %s. Nothing was changed. Undo that in the dataset, or say what is meant under renamed or dropped. Another key, partition column or number of segments takes a backup and an import."
              .formatted(dataset.name(), String.join("; ", conflicts)));
    }
    Schema same = of(dataset, renamed, version());
    return staleness.failed().isEmpty() && SchemaJson.write(same).equals(SchemaJson.write(this))
        ? same
        : of(dataset, renamed, version() + 1);
  }

  public int version() {
    return catalog.schemaVersion();
  }

  private static void checkRoutesStay(Catalog stored, Column declared, List<String> conflicts) {
    stored.layouts().stream()
        .map(TableLayout::table)
        .filter(table -> !Catalog.isHidden(table.name()))
        .flatMap(table -> table.partitionBy().map(table::column).stream())
        .map(Column::type)
        .filter(
            type ->
                Widening.allows(type, declared.type())
                    && !Widening.keepsText(type, declared.type()))
        .findFirst()
        .ifPresent(
            type ->
                conflicts.add(
                    "%s as %s in place of %s would move rows to other segments"
                        .formatted(declared.name(), declared.type(), type)));
  }

  private Schema of(Definition dataset, Catalog renamed, int version) {
    SortedMap<String, String> fingerprints = new TreeMap<>();
    dataset.triggers().forEach((name, trigger) -> fingerprints.put(name, trigger.fingerprint()));
    List<Table> tables = new ArrayList<>(dataset.storedTables());
    tables.addAll(
        dataset.stateTables(
            catalog.layouts().stream().map(layout -> layout.table().name()).toList()));
    tables.add(Seal.TABLE);
    try {
      return new Schema(
          dataset.segments(), renamed.evolve(tables, version), fingerprints, staleness, adopted);
    } catch (IllegalArgumentException e) {
      throw new DatasetException(
          "Dataset %s has a stored table of Loadline's own that this release cannot read. %s Run the Loadline that wrote it."
              .formatted(dataset.name(), e.getMessage()));
    }
  }
}
