package dev.loadline.processor.internal.history.replay;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Condition;
import dev.loadline.store.Table;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a restore is about.
 *
 * @param scope with each value in its column's type
 * @param tables those that it puts back: they have each of the scope's columns, and are not written
 *     by triggers alone
 * @param topics those that feed the tables
 */
record RestoreScope(Scope scope, List<String> tables, List<String> topics) {

  /** Throws a {@link LoadException} that says what is wrong with the command's scope. */
  static RestoreScope check(Command command, Definition dataset) {
    Scope written = command.scope();
    if (written.keys().isEmpty() && !command.all()) {
      throw new LoadException(
          ErrorCode.TOO_WIDE,
          "This RESTORE would take back every row of every table. Nothing was changed. Narrow it with --scope, or add --all if you mean that.");
    }
    List<Table> tables = covered(written, dataset);
    if (tables.isEmpty()) {
      throw noTable(written, dataset);
    }
    command.tables().forEach(name -> requireAmong(tables, name, dataset));
    List<Table> chosen =
        tables.stream()
            .filter(table -> command.tables().isEmpty() || command.tables().contains(table.name()))
            .toList();
    Map<String, Scope.Selection> typed = new LinkedHashMap<>();
    written.selections().forEach((key, value) -> typed.put(key, typed(key, value, chosen)));
    return of(new Scope(typed), chosen, dataset);
  }

  private static void requireAmong(List<Table> covered, String name, Definition dataset) {
    if (covered.stream().noneMatch(table -> table.name().equals(name))) {
      throw new LoadException(
          ErrorCode.BAD_SCOPE,
          !dataset.tables().containsKey(name)
              ? "There is no table "
                  + Names.quote(name)
                  + "."
                  + Names.hint(name, dataset.tables().keySet())
              : isDerived(name, dataset)
                  ? "Table %s is derived, and follows its inputs. Nothing was changed. Restore those."
                      .formatted(name)
                  : "Table %s lacks a column of the scope. Nothing was changed. Restore it by its own columns."
                      .formatted(name));
    }
  }

  /**
   * For a scope from the journal. A key that today's tables cannot type stays as it was written.
   */
  static RestoreScope recorded(Scope written, Definition dataset) {
    List<Table> covered = covered(written, dataset);
    Collection<Table> tables = covered.isEmpty() ? dataset.tables().values() : covered;
    Map<String, Scope.Selection> typed = new LinkedHashMap<>();
    written
        .selections()
        .forEach(
            (key, value) -> {
              try {
                typed.put(key, typed(key, value, tables));
              } catch (LoadException noOneType) {
                typed.put(key, value);
              }
            });
    return of(new Scope(typed), covered, dataset);
  }

  /** Selects the table's rows in the scope: none, if it lacks one of the scope's columns. */
  Condition rowsOf(Table table) {
    return table.columnNames().containsAll(scope.keys())
        ? scope.condition(table.columnNames())
        : Condition.none();
  }

  static boolean isDerived(String table, Definition dataset) {
    return dataset.topics().values().stream().noneMatch(topic -> topic.tables().contains(table))
        && dataset.triggers().values().stream().anyMatch(each -> each.outputs().contains(table));
  }

  private static RestoreScope of(Scope typed, List<Table> tables, Definition dataset) {
    List<String> names = tables.stream().map(Table::name).toList();
    return new RestoreScope(
        typed,
        names,
        dataset.topics().values().stream()
            .filter(topic -> !Collections.disjoint(topic.tables(), names))
            .map(Topic::name)
            .toList());
  }

  private static List<Table> covered(Scope scope, Definition dataset) {
    return dataset.tables().values().stream()
        .filter(table -> !isDerived(table.name(), dataset))
        .filter(table -> table.columnNames().containsAll(scope.keys()))
        .toList();
  }

  private static Scope.Selection typed(
      String key, Scope.Selection value, Collection<Table> tables) {
    List<ColumnType> types =
        tables.stream()
            .flatMap(t -> t.findColumn(key).stream())
            .map(Column::type)
            .distinct()
            .toList();
    if (types.size() != 1) {
      throw new LoadException(
          ErrorCode.BAD_SCOPE,
          "The scope key %s has the types %s in the tables %s. Nothing was changed. Add a key that only one of them has."
              .formatted(key, types, tables));
    }
    try {
      return value.as(types.getFirst());
    } catch (BadValueException e) {
      throw new LoadException(
          LoadError.of(ErrorCode.BAD_SCOPE, "In the scope, " + key + " " + e.getMessage() + ".")
              .inCell(key, e.value()));
    }
  }

  private static LoadException noTable(Scope scope, Definition dataset) {
    Set<String> known = new LinkedHashSet<>();
    covered(Scope.EMPTY, dataset).forEach(table -> known.addAll(table.columnNames()));
    return new LoadException(
        ErrorCode.BAD_SCOPE,
        scope.keys().stream()
            .filter(key -> !known.contains(key))
            .findFirst()
            .map(
                key ->
                    "The scope key %s is no column of a table that topics load.%s"
                        .formatted(Names.quote(key), Names.hint(key, known)))
            .orElseGet(
                () ->
                    "No table that topics load has all of the columns %s. Nothing was changed. Restore by each in turn."
                        .formatted(scope.keys())));
  }
}
