package dev.loadline.sql.internal.catalog;

import java.util.List;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that clients look into, about things that Loadline lacks. */
final class AbsentFeatures {
  /** Each is a name, its columns and a semicolon. */
  static final List<CatalogTable> TABLES =
      Stream.of(
              """
              pg_attrdef oid:long adrelid:long adnum:int adbin;
              pg_collation oid:long collname collnamespace:long;
              pg_depend classid:long objid:long objsubid:int refclassid:long refobjid:long
                refobjsubid:int deptype;
              pg_description objoid:long classoid:long objsubid:int description;
              pg_enum oid:long enumtypid:long enumsortorder:double enumlabel;
              pg_extension oid:long extname extnamespace:long extversion;
              pg_inherits inhrelid:long inhparent:long inhseqno:int inhdetachpending:boolean;
              pg_matviews schemaname matviewname matviewowner definition;
              pg_policy oid:long polname polrelid:long polcmd polpermissive:boolean polroles:long[]
                polqual polwithcheck;
              pg_proc oid:long proname pronamespace:long proowner:long prokind prorettype:long
                proretset:boolean proargtypes:long[] proallargtypes:long[] proargmodes:string[]
                proargnames:string[];
              pg_publication oid:long pubname puballtables:boolean;
              pg_publication_namespace oid:long pnpubid:long pnnspid:long;
              pg_publication_rel oid:long prpubid:long prrelid:long prqual prattrs:int[];
              pg_range rngtypid:long rngsubtype:long rngmultitypid:long;
              pg_sequence seqrelid:long seqtypid:long seqstart:long seqincrement:long seqmax:long
                seqmin:long seqcache:long seqcycle:boolean;
              pg_statistic_ext oid:long stxrelid:long stxname stxnamespace:long stxstattarget:int
                stxkeys:int[] stxkind:string[];
              pg_tablespace oid:long spcname;
              pg_trigger oid:long tgrelid:long tgname tgenabled tgisinternal:boolean;
              pg_views schemaname viewname viewowner definition"""
                  .split(";\n"))
          .map(each -> each.split(" ", 2))
          .map(parts -> PgCatalog.table(parts[0], parts[1], Stream::empty))
          .toList();

  private AbsentFeatures() {}
}
