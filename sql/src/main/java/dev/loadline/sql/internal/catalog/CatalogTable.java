package dev.loadline.sql.internal.catalog;

import dev.loadline.store.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of the catalog. Its rows are made when a query needs them. */
public final class CatalogTable {
  private final String schema;
  private final String name;
  private final String definition;
  private final Supplier<Stream<List<@Nullable Object>>> leadingValues;

  /** A column, and its value in the rows that give none. */
  public record Attribute(String name, ValueType type, @Nullable Object otherwise) {}

  /**
   * @param definition its columns, apart by spaces: {@code name}, which is text, or {@code
   *     name:type} or {@code name:type[]}, each perhaps with {@code =value}
   * @param leadingValues for each row, the values of its first columns
   */
  CatalogTable(
      String schema,
      String name,
      String definition,
      Supplier<Stream<List<@Nullable Object>>> leadingValues) {
    this.schema = schema;
    this.name = name;
    this.definition = definition;
    this.leadingValues = leadingValues;
  }

  static List<@Nullable Object> row(@Nullable Object... values) {
    return new ArrayList<@Nullable Object>(Arrays.<@Nullable Object>asList(values));
  }

  public String schema() {
    return schema;
  }

  public String name() {
    return name;
  }

  public List<Attribute> attributes() {
    return Stream.of(definition.strip().split("\\s+", -1)).map(CatalogTable::attribute).toList();
  }

  /** A list is text, such as <code>{1,2}</code>. */
  public Stream<List<@Nullable Object>> rows() {
    List<Attribute> all = attributes();
    return leadingValues
        .get()
        .map(
            (List<@Nullable Object> leading) -> {
              List<@Nullable Object> row = new ArrayList<>(leading);
              all.subList(row.size(), all.size()).forEach(rest -> row.add(rest.otherwise()));
              return row;
            });
  }

  private static Attribute attribute(String written) {
    String[] withValue = written.split("=", 2);
    String[] withType = withValue[0].split(":", 2);
    String typeName = withType.length == 1 ? "string" : withType[1];
    ValueType type =
        new ValueType(ColumnType.parse(typeName.replace("[]", "")), typeName.endsWith("[]"));
    Object value = withValue.length == 1 ? null : withValue[1];
    boolean isText = type.isList() || typeName.equals("string");
    return new Attribute(
        withType[0], type, value == null || isText ? value : type.type().convert(value));
  }
}
