package dev.loadline.sql.internal.catalog;

import dev.loadline.store.Column;
import dev.loadline.store.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What queries can learn about a dataset's tables. */
public final class SystemCatalog {
  /** The schema of the dataset's tables. */
  public static final String PUBLIC = "public";

  public static final String PG_CATALOG = "pg_catalog";
  public static final String INFORMATION_SCHEMA = "information_schema";

  /** The name of the only database, and of the only role. */
  public static final String LOADLINE = "loadline";

  static final long PG_CATALOG_OID = 11;
  static final long PUBLIC_OID = 2200;
  static final Map<Long, String> SCHEMAS =
      new TreeMap<>(
          Map.of(PG_CATALOG_OID, PG_CATALOG, PUBLIC_OID, PUBLIC, 13000L, INFORMATION_SCHEMA));

  /** PostgreSQL keeps lower numbers for its own objects. */
  private static final long FIRST_OID = 16_384;

  /** A table, its key's index and its key's constraint. */
  private static final int OIDS_A_TABLE = 3;

  private final List<NumberedTable> tables;

  /** A table of the dataset, with the numbers by which the catalog knows it. */
  record NumberedTable(Table table, long oid) {
    String name() {
      return table.name();
    }

    long indexOid() {
      return oid + 1;
    }

    long keyOid() {
      return oid + 2;
    }

    String keyName() {
      return name() + "_pkey";
    }

    /** Counts from 1. */
    int numberOf(String column) {
      return table.columns().stream().map(Column::name).toList().indexOf(column) + 1;
    }
  }

  public SystemCatalog(Collection<Table> dataset) {
    List<Table> all = List.copyOf(dataset);
    tables =
        IntStream.range(0, all.size())
            .mapToObj(i -> new NumberedTable(all.get(i), FIRST_OID + (long) OIDS_A_TABLE * i))
            .toList();
  }

  public List<CatalogTable> tables() {
    return Stream.of(InformationSchema.of(tables), PgCatalog.of(tables), AbsentFeatures.TABLES)
        .flatMap(List::stream)
        .toList();
  }

  public List<CatalogFunction> functions() {
    return new CatalogFunctions(tables, tables()).all();
  }
}
