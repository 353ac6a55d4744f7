package dev.loadline.sql.internal.catalog;

import static dev.loadline.sql.internal.catalog.CatalogTable.row;
import static dev.loadline.sql.internal.catalog.SystemCatalog.PUBLIC;

import dev.loadline.sql.internal.catalog.SystemCatalog.NumberedTable;
import dev.loadline.store.Column;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code pg_catalog} that have rows. */
final class PgCatalog {
  /** The functions that read a type's text, by which clients tell arrays from other types. */
  static final List<String> PROCEDURES = List.of("array_in", "textin");

  /** What is a name only in double quotes. */
  static final List<String> RESERVED =
      List.of(
          """
          all and any array as asc asof between both by case cast collate column constraint create
          cross current_date current_timestamp current_user default desc distinct else end except
          exclude false fetch for from full group having ilike in inner intersect into is join
          lateral leading left like limit localtimestamp natural not null offset on or order outer
          qualify right select some table then to trailing true union user using when where window
          with"""
              .split("\\s+"));

  /** Clients take a table without a list of rights for one that its owner may write. */
  private static final String SELECT_ONLY = "{loadline=r/loadline}";

  private static final long HEAP = 2;
  private static final long BTREE = 403;

  private PgCatalog() {}

  static List<CatalogTable> of(List<NumberedTable> tables) {
    return Stream.of(ofDataset(tables), ofServer()).flatMap(List::stream).toList();
  }

  private static List<CatalogTable> ofDataset(List<NumberedTable> tables) {
    return List.of(
        table(
            "pg_class",
            """
            oid:long relname relkind relam:long relnatts:int relhasindex:boolean relacl:string[]
            relnamespace:long=2200 relowner:long=10 reltype:long=0 reloftype:long=0
            reltablespace:long=0 reltoastrelid:long=0 relpages:int=0 reltuples:double=-1
            relchecks:int=0 relpersistence=p relreplident=d relisshared:boolean=false
            relhasrules:boolean=false relhastriggers:boolean=false relhassubclass:boolean=false
            relrowsecurity:boolean=false relforcerowsecurity:boolean=false
            relispartition:boolean=false relispopulated:boolean=true relpartbound
            reloptions:string[]""",
            () -> tables.stream().flatMap(PgCatalog::relations)),
        table(
            "pg_attribute",
            """
            attrelid:long attname attnum:int atttypid:long atttypmod:int attlen:int attndims:int
            attnotnull:boolean atthasdef:boolean=false attisdropped:boolean=false
            attislocal:boolean=true attinhcount:int=0 attcollation:long=0 attstattarget:int=-1
            attstorage=p attidentity= attgenerated= attcompression= attacl:string[]={}
            attoptions:string[] attfdwoptions:string[]""",
            () ->
                tables.stream()
                    .flatMap(each -> each.table().columns().stream().map(c -> attribute(each, c)))),
        table(
            "pg_index",
            """
            indexrelid:long indrelid:long indnatts:int indnkeyatts:int indkey:int[] indoption:int[]
            indisunique:boolean=true indisprimary:boolean=true indisvalid:boolean=true
            indisready:boolean=true indisclustered:boolean=false indisreplident:boolean=false
            indisexclusion:boolean=false indnullsnotdistinct:boolean=false indexprs indpred""",
            () -> tables.stream().map(PgCatalog::index)),
        table(
            "pg_constraint",
            """
            oid:long conname conrelid:long conindid:long conkey:int[] contype=p
            connamespace:long=2200 contypid:long=0 conparentid:long=0 confrelid:long=0
            condeferrable:boolean=false condeferred:boolean=false convalidated:boolean=true
            conislocal:boolean=true confupdtype confdeltype confmatchtype confkey:int[] conbin""",
            () ->
                tables.stream()
                    .map(t -> row(t.keyOid(), t.keyName(), t.oid(), t.indexOid(), keyNumbers(t)))),
        table(
            "pg_tables",
            """
            schemaname tablename tableowner=loadline tablespace hasindexes:boolean=true
            hasrules:boolean=false hastriggers:boolean=false rowsecurity:boolean=false""",
            () -> tables.stream().map(each -> row(PUBLIC, each.name()))));
  }

  private static List<CatalogTable> ofServer() {
    return List.of(
        table(
            "pg_namespace",
            "oid:long nspname nspowner:long=10 nspacl:string[]",
            () ->
                SystemCatalog.SCHEMAS.entrySet().stream().map(e -> row(e.getKey(), e.getValue()))),
        table(
            "pg_type",
            """
            oid:long typname typlen:int typcategory typelem:long typarray:long typinput:long
            typnamespace:long=11 typowner:long=10 typtype=b typdelim=, typrelid:long=0
            typbasetype:long=0 typtypmod:int=-1 typndims:int=0 typcollation:long=0
            typnotnull:boolean=false typisdefined:boolean=true typdefault typacl:string[]""",
            () ->
                Stream.of(PostgresType.values())
                    .flatMap(each -> Stream.of(type(each, false), type(each, true)))),
        table(
            "pg_am",
            "oid:long amname amtype",
            () -> Stream.of(row(HEAP, "heap", "t"), row(BTREE, "btree", "i"))),
        oneRow(
            "pg_database",
            """
            oid:long=5 datname=loadline datdba:long=10 encoding:int=6 datlocprovider=c datcollate=C
            datctype=C daticulocale datistemplate:boolean=false datallowconn:boolean=true
            datconnlimit:int=-1 dattablespace:long=0 datacl:string[]"""),
        oneRow(
            "pg_roles",
            """
            oid:long=10 rolname=loadline rolsuper:boolean=false rolinherit:boolean=true
            rolcreaterole:boolean=false rolcreatedb:boolean=false rolcanlogin:boolean=true
            rolreplication:boolean=false rolbypassrls:boolean=false rolconnlimit:int=-1
            rolvaliduntil:instant"""),
        table(
            "pg_settings",
            "name setting unit",
            () -> FixedSettings.ALL.entrySet().stream().map(e -> row(e.getKey(), e.getValue()))),
        table("pg_get_keywords", "word catcode=R", () -> RESERVED.stream().map(word -> row(word))));
  }

  static CatalogTable table(
      String name, String definition, Supplier<Stream<List<@Nullable Object>>> rows) {
    return new CatalogTable(SystemCatalog.PG_CATALOG, name, definition, rows);
  }

  private static CatalogTable oneRow(String name, String definition) {
    return table(name, definition, () -> Stream.of(row()));
  }

  private static Stream<List<@Nullable Object>> relations(NumberedTable each) {
    return Stream.of(
        row(each.oid(), each.name(), "r", HEAP, each.table().columns().size(), true, SELECT_ONLY),
        row(each.indexOid(), each.keyName(), "i", BTREE, each.table().key().size(), false));
  }

  private static List<@Nullable Object> attribute(NumberedTable owner, Column column) {
    ValueType type = ValueType.of(column.type());
    return row(
        owner.oid(),
        column.name(),
        owner.numberOf(column.name()),
        type.oid(),
        PostgresType.modifier(column.type()),
        type.postgres().length(type.isArray()),
        type.isArray() ? 1 : 0,
        !column.nullable());
  }

  private static List<@Nullable Object> index(NumberedTable owner) {
    int width = owner.table().key().size();
    String ascending = list(Collections.nCopies(width, 0).stream());
    return row(owner.indexOid(), owner.oid(), width, width, keyNumbers(owner), ascending);
  }

  private static List<@Nullable Object> type(PostgresType type, boolean isArray) {
    return row(
        type.oid(isArray),
        type.ownName(isArray),
        type.length(isArray),
        String.valueOf(type.category(isArray)),
        isArray ? type.oid(false) : 0,
        isArray ? 0 : type.oid(true),
        PROCEDURES.indexOf(isArray ? "array_in" : "textin") + 1);
  }

  private static String keyNumbers(NumberedTable owner) {
    return list(owner.table().key().stream().map(owner::numberOf));
  }

  private static String list(Stream<Integer> numbers) {
    return numbers.map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
  }
}
