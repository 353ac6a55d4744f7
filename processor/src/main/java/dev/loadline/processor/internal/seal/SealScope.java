package dev.loadline.processor.internal.seal;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a {@code SEAL} or an {@code UNSEAL} is about.
 *
 * @param values in the column's type
 * @param tables those in which it freezes rows
 */
public record SealScope(String column, Scope.Selection values, List<Table> tables) {
  /** Throws a {@link LoadException} that says what is wrong with the scope. */
  public static SealScope check(Command command, Definition dataset, Tables segment) {
    Scope written = command.scope();
    Set<String> sealable = new LinkedHashSet<>();
    dataset.tables().values().forEach(table -> table.partitionBy().ifPresent(sealable::add));
    dataset.retentions().values().forEach(rule -> sealable.add(rule.column()));
    if (command.operation() == OperationType.UNSEAL) {
      // The rule that set a seal may have gone.
      Seal.allIn(segment).forEach(seal -> sealable.add(seal.column()));
    }
    String column = written.keys().stream().findFirst().orElse("");
    if (written.keys().size() != 1 || !sealable.contains(column)) {
      throw new LoadException(
          written.keys().isEmpty() ? ErrorCode.TOO_WIDE : ErrorCode.BAD_SCOPE,
          sealable.isEmpty()
              ? "A seal is of whole partitions, and no table has a partitionBy. Nothing was changed."
              : "A seal is of whole partitions, so its scope has one key, %s, but this one has %s. Nothing was changed."
                  .formatted(
                      String.join(" or ", sealable),
                      written.keys().isEmpty()
                          ? "none"
                          : Names.printable(Names.list(written.keys()))));
    }
    return of(written, dataset);
  }

  private static SealScope of(Scope written, Definition dataset) {
    String column = written.keys().iterator().next();
    List<Table> tables = Seals.tablesKeyedBy(column, dataset);
    Table first =
        tables.stream()
            .filter(table -> table.partitionBy().equals(Optional.of(column)))
            .findFirst()
            .or(() -> tables.stream().findFirst())
            .orElseThrow(
                () ->
                    new LoadException(
                        ErrorCode.BAD_SCOPE,
                        "No table has %s in its key, so a seal would freeze nothing. Nothing was changed."
                            .formatted(Names.quote(column))));
    ColumnType type = first.column(column).type();
    try {
      return new SealScope(
          column,
          written.selection(column).orElseThrow().as(type),
          Stream.concat(
                  Stream.of(first),
                  tables.stream()
                      .filter(table -> !table.equals(first))
                      .filter(table -> table.column(column).type().equals(type)))
              .toList());
    } catch (BadValueException e) {
      throw new LoadException(
          LoadError.of(ErrorCode.BAD_SCOPE, "In the scope, " + column + " " + e.getMessage() + ".")
              .inCell(column, e.value()));
    }
  }

  public Scope scope() {
    return Scope.EMPTY.with(column, values);
  }

  public List<String> tableNames() {
    return tables.stream().map(Table::name).toList();
  }

  /** The values that it names, and of a range those that hold rows in this segment, in order. */
  public SortedSet<Object> valuesIn(Tables segment) {
    SortedSet<Object> found = new TreeSet<>(Values::compare);
    if (values instanceof Scope.AnyOf(List<Object> named)) {
      found.addAll(named);
      return found;
    }
    for (Table table : tables) {
      for (Row row : segment.query(table.name()).where(values.condition(column)).distinct(column)) {
        found.add(Objects.requireNonNull(row.get(column)));
      }
    }
    return found;
  }

  public boolean contains(Seal seal) {
    return seal.column().equals(column)
        && seal.valueAs(tables.getFirst().column(column).type())
            .filter(values::contains)
            .isPresent();
  }
}
