package dev.loadline.store.internal.type;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The renames and drops that a dataset asks for. A table goes by its name, and a column by {@code
 * Table.Column}, under the table's old name or its new one. An entry that does not apply is
 * ignored.
 *
 * @param renamed each new name, which for a column is without its table
 */
public record SchemaEdits(Map<String, String> renamed, Set<String> dropped) {

  public static final SchemaEdits NONE = new SchemaEdits(Map.of(), Set.of());

  public SchemaEdits {
    renamed = Map.copyOf(renamed);
    dropped = Set.copyOf(dropped);
  }

  /** The name, and then each that it has been given in turn. */
  public List<String> namesOf(String table) {
    return chain(table, name -> Optional.ofNullable(renamed.get(name)));
  }

  /** The same for a column of a table that is stored under this name, or is declared under it. */
  public List<String> namesOf(String table, String column) {
    return chain(
        column,
        name ->
            aliasesOf(table)
                .flatMap(each -> Stream.ofNullable(renamed.get(each + "." + name)))
                .findFirst());
  }

  public boolean drops(String table) {
    return namesOf(table).stream().anyMatch(dropped::contains);
  }

  public boolean drops(String table, String column) {
    List<String> names = namesOf(table, column);
    return aliasesOf(table)
        .anyMatch(each -> names.stream().anyMatch(name -> dropped.contains(each + "." + name)));
  }

  /** The other names that lead to this one. */
  public List<String> earlierNamesOf(String table) {
    return renamed.keySet().stream()
        .filter(old -> !old.equals(table) && namesOf(old).contains(table))
        .sorted()
        .toList();
  }

  /** The other names that lead to this column's. */
  public List<String> earlierNamesOf(String table, String column) {
    return aliasesOf(table)
        .flatMap(
            alias ->
                renamed.keySet().stream()
                    .filter(entry -> entry.startsWith(alias + "."))
                    .map(entry -> entry.substring(alias.length() + 1)))
        .filter(old -> !old.equals(column) && namesOf(table, old).contains(column))
        .sorted()
        .toList();
  }

  private Stream<String> aliasesOf(String table) {
    return Stream.concat(namesOf(table).stream(), earlierNamesOf(table).stream());
  }

  private static List<String> chain(String first, Function<String, Optional<String>> next) {
    Set<String> names = new LinkedHashSet<>();
    Optional<String> name = Optional.of(first);
    while (name.isPresent() && names.add(name.get())) {
      name = next.apply(name.get());
    }
    return List.copyOf(names);
  }
}
