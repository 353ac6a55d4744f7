package dev.loadline.sql.internal.catalog;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.loadline.sql.internal.catalog.SystemCatalog.NumberedTable;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of {@code pg_catalog} that clients call while they look tables up. */
final class CatalogFunctions {
  /** Those that describe comments, defaults, views and the like, which no table has. */
  private static final String ALWAYS_NULL =
      """
      COL_DESCRIPTION(int, int) string?
      OBJ_DESCRIPTION(any...) string?
      SHOBJ_DESCRIPTION(any...) string?
      PG_GET_EXPR(any...) string?
      PG_GET_PARTKEYDEF(int) string?
      PG_GET_SERIAL_SEQUENCE(string, string) string?
      PG_GET_STATISTICSOBJDEF_COLUMNS(int) string?
      PG_GET_VIEWDEF(any...) string?
      PG_RELATION_SIZE(any) long?
      PG_TABLE_SIZE(any) long?
      PG_TOTAL_RELATION_SIZE(any) long?
      """;

  private final List<NumberedTable> tables;
  private final Map<Long, String> relations = new LinkedHashMap<>();
  private final List<CatalogFunction> all = new ArrayList<>();

  CatalogFunctions(List<NumberedTable> tables, List<CatalogTable> own) {
    this.tables = tables;
    tables.forEach(each -> relations.put(each.oid(), each.name()));
    tables.forEach(each -> relations.put(each.indexOid(), each.keyName()));
    relations.putAll(numbered(own.stream().map(CatalogTable::name).toList()));
    addAboutTheServer();
    addAboutTables();
    addNames("REGCLASS", "table", relations);
    addNames("REGNAMESPACE", "schema", SystemCatalog.SCHEMAS);
    addNames("REGPROC", "function", numbered(PgCatalog.PROCEDURES));
    addTypeNames();
    ALWAYS_NULL.lines().forEach(signature -> add(signature, x -> null));
  }

  List<CatalogFunction> all() {
    return all;
  }

  private void addAboutTheServer() {
    add("VERSION() string", x -> "PostgreSQL " + FixedSettings.VERSION + " (Loadline)");
    add("CURRENT_DATABASE() string", x -> SystemCatalog.LOADLINE);
    add("PG_GET_USERBYID(int) string", x -> SystemCatalog.LOADLINE);
    add("PG_ENCODING_TO_CHAR(int) string", x -> "UTF8");
    add("PG_IS_IN_RECOVERY() boolean", x -> false);
    add("PG_MY_TEMP_SCHEMA() long", x -> 0L);
    add(
        "CURRENT_SCHEMAS(boolean) string[]",
        x -> Objects.equals(x.getFirst(), true) ? "{pg_catalog,public}" : "{public}");
    add("CURRENT_SETTING(string) string", x -> found(FixedSettings.ALL.get(text(x)), "setting", x));
    add("CURRENT_SETTING(string, boolean) string?", x -> FixedSettings.ALL.get(text(x)));
    add("QUOTE_IDENT(string) string", x -> quoted(text(x)));
    add("PG_SIZE_PRETTY(int) string", x -> x.getFirst() + " bytes");
    add("JSON_BUILD_OBJECT(string, any...) string", CatalogFunctions::json);
  }

  private void addAboutTables() {
    add("PG_TABLE_IS_VISIBLE(int) boolean", x -> relations.containsKey(number(x, 0)));
    add("PG_TYPE_IS_VISIBLE(int) boolean", x -> PostgresType.withOid(number(x, 0)).isPresent());
    add("PG_RELATION_IS_PUBLISHABLE(any) boolean", x -> false);
    for (String object : List.of("TABLE", "ANY_COLUMN", "COLUMN", "SCHEMA", "DATABASE")) {
      add(
          "HAS_" + object + "_PRIVILEGE(any, any...) boolean",
          x -> String.valueOf(x.getLast()).matches("(?is).*(select|usage|connect).*"));
    }
    add("FORMAT_TYPE(int, int) string", x -> typeName(number(x, 0), number(x, 1)));
    for (String slots : List.of("int", "int, boolean")) {
      add(
          "PG_GET_CONSTRAINTDEF(" + slots + ") string?",
          x -> describe(NumberedTable::keyOid, x, each -> "PRIMARY KEY " + keyOf(each)));
    }
    for (String slots : List.of("int", "int, int, boolean")) {
      add(
          "PG_GET_INDEXDEF(" + slots + ") string?",
          (List<@Nullable Object> x) ->
              describe(NumberedTable::indexOid, x, each -> indexOf(each, number(x, 1))));
    }
  }

  /** A cast to such a type gives a name's number, and a number's name. */
  private void addNames(String type, String kind, Map<Long, String> names) {
    CatalogFunction.Body lookUp =
        (List<@Nullable Object> x) ->
            names.entrySet().stream()
                .filter(each -> isNamed(each.getValue(), text(x)))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(text(x).matches("\\d{1,10}") ? Long.valueOf(text(x)) : null);
    add(
        type + "(int) string",
        x ->
            names.containsKey(number(x, 0))
                ? quoted(Objects.requireNonNull(names.get(number(x, 0))))
                : text(x));
    add(type + "(string) long", x -> found(lookUp.apply(x), kind, x));
    add("TO_" + type + "(string) long?", lookUp);
  }

  private void addTypeNames() {
    CatalogFunction.Body lookUp =
        (List<@Nullable Object> x) -> {
          boolean isArray = text(x).endsWith("[]");
          return Stream.of(PostgresType.values())
              .filter(
                  type ->
                      isNamed(type.written(isArray, -1), text(x))
                          || isNamed(type.ownName(false), text(x).replace("[]", "")))
              .map(type -> (long) type.oid(isArray))
              .findFirst()
              .orElse(null);
        };
    add("REGTYPE(int) string", x -> typeName(number(x, 0), -1));
    add("REGTYPE(string) long", x -> found(lookUp.apply(x), "type", x));
    add("TO_REGTYPE(string) long?", lookUp);
  }

  private void add(String signature, CatalogFunction.Body body) {
    all.add(new CatalogFunction(signature, body));
  }

  private @Nullable String describe(
      Function<NumberedTable, Long> oid,
      List<@Nullable Object> arguments,
      Function<NumberedTable, String> description) {
    return tables.stream()
        .filter(each -> oid.apply(each) == number(arguments, 0))
        .map(description)
        .findFirst()
        .orElse(null);
  }

  /** The whole definition, or the column of this number. */
  private static String indexOf(NumberedTable owner, long column) {
    if (column > 0) {
      return owner.table().key().stream()
          .skip(column - 1)
          .map(CatalogFunctions::quoted)
          .findFirst()
          .orElse("");
    }
    return "CREATE UNIQUE INDEX %s ON public.%s USING btree %s"
        .formatted(quoted(owner.keyName()), quoted(owner.name()), keyOf(owner));
  }

  private static String keyOf(NumberedTable owner) {
    return owner.table().key().stream()
        .map(CatalogFunctions::quoted)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String typeName(long oid, long modifier) {
    return PostgresType.withOid(oid)
        .map(type -> type.written(type.oid(true) == oid, modifier))
        .orElse(oid == 0 ? "-" : "???");
  }

  private static String json(List<@Nullable Object> namesAndValues) {
    StringJoiner fields = new StringJoiner(", ", "{", "}");
    for (int i = 0; i + 1 < namesAndValues.size(); i += 2) {
      fields.add(
          jsonValue(String.valueOf(namesAndValues.get(i)))
              + " : "
              + jsonValue(namesAndValues.get(i + 1)));
    }
    return fields.toString();
  }

  private static String jsonValue(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    String text = Values.text(value);
    return value instanceof Boolean
            || (value instanceof Number number && Double.isFinite(number.doubleValue()))
        ? text
        : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  /** Whether the text, which may have a schema and quotes, gives this name. */
  private static boolean isNamed(String name, String text) {
    String own = text.replaceFirst("(?i)^\"?(public|pg_catalog|information_schema)\"?\\.", "");
    return own.equalsIgnoreCase(name)
        || own.equalsIgnoreCase('"' + name.replace("\"", "\"\"") + '"');
  }

  private static String quoted(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !PgCatalog.RESERVED.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static Object found(
      @Nullable Object value, String kind, List<@Nullable Object> arguments) {
    if (value == null) {
      throw new NoSuchElementException(
          "There is no %s %s.".formatted(kind, Names.quote(text(arguments))));
    }
    return value;
  }

  private static Map<Long, String> numbered(List<String> names) {
    Map<Long, String> byNumber = new LinkedHashMap<>();
    names.forEach(name -> byNumber.put(byNumber.size() + 1L, name));
    return byNumber;
  }

  private static String text(List<@Nullable Object> arguments) {
    return String.valueOf(arguments.getFirst());
  }

  /** -1 for one that is null or left out. */
  private static long number(List<@Nullable Object> arguments, int index) {
    return index < arguments.size() && arguments.get(index) instanceof Number number
        ? number.longValue()
        : -1;
  }
}
