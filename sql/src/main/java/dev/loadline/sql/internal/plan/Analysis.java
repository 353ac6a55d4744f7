package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.CatalogFunction;
import dev.loadline.sql.internal.catalog.CatalogTable;
import dev.loadline.sql.internal.catalog.SystemCatalog;
import dev.loadline.store.ColumnType;
import java.util.List;
import java.util.Map;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** One statement's way from syntax to relational algebra. */
public final class Analysis {

  static final RelBuilderFactory BUILDERS = RelBuilder.proto(literally(RelBuilder.Config.DEFAULT));

  /** A WITH is written out at each use, so a short text can stand for very many queries. */
  private static final int MOST_QUERIES = 1000;

  private final RelDataTypeFactory types = Types.newFactory();
  private final CalciteCatalogReader catalog;
  private final Validator validator;
  private final QueryScope scope;

  private Analysis(
      List<Relation> tables, List<CatalogTable> system, List<CatalogFunction> functions) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    CalciteSchema own = schema.add(SystemCatalog.PUBLIC, new AbstractSchema());
    for (Relation table : tables) {
      own.add(table.name(), schema.add(table.name(), declaration(table)).getTable());
    }
    CatalogSchemas.addTo(schema, system);
    scope = QueryScope.of(tables, system);
    catalog =
        new CalciteCatalogReader(
            schema,
            List.of(),
            types,
            CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
    validator = new Validator(catalog, types, functions);
  }

  /**
   * A checked query.
   *
   * @param syntax the query with its names resolved and its stars written out
   */
  public record Checked(SqlNode syntax, RelRoot algebra) {}

  /**
   * Checks names and types, or throws a {@link StatementException}. It uses the query's nodes up.
   */
  public static Checked of(SqlNode query, List<Relation> tables) {
    return Errors.translating(
        tables, query, () -> new Analysis(tables, List.of(), List.of()).convert(query));
  }

  /** The same, with the catalog in view, and with the types of some parameters. */
  static Checked of(
      SqlNode query,
      List<Relation> tables,
      SystemCatalog system,
      Map<Integer, ColumnType> declared) {
    return Errors.translating(
        tables,
        query,
        () -> {
          Analysis analysis = new Analysis(tables, system.tables(), system.functions());
          declared.forEach(analysis.validator::declare);
          return analysis.convert(query);
        });
  }

  private Checked convert(SqlNode query) {
    SqlNode valid = validator.validate(query, scope);
    SqlToRelConverter.Config config =
        SqlToRelConverter.config()
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRemoveSortInSubQuery(false)
            .addRelBuilderConfigTransform(Analysis::literally);
    SqlToRelConverter converter =
        new SqlToRelConverter(null, validator, catalog, cluster(), new Calls(), config) {
          private int queries;

          @Override
          protected RelRoot convertQueryRecursive(
              SqlNode inner, boolean top, @Nullable RelDataType rowType) {
            if (++queries > MOST_QUERIES) {
              throw Errors.tooComplex();
            }
            return super.convertQueryRecursive(inner, top, rowType);
          }

          // Calcite would check the body's type, which the query around it may have widened.
          @Override
          public RelRoot convertWith(SqlWith with, boolean top) {
            return top
                ? super.convertWith(with, true)
                : convertQueryRecursive(with.body, false, null);
          }
        };
    return new Checked(valid, converter.convertQuery(valid, false, true));
  }

  /** A cluster that computes no constant and generates no Java code. */
  private RelOptCluster cluster() {
    HepPlanner planner = new HepPlanner(HepProgram.builder().build());
    planner.setExecutor((rex, constants, reduced) -> reduced.addAll(constants));
    RelOptCluster cluster = RelOptCluster.create(planner, new CastsAsCalls(types));
    var metadata = new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);
    cluster.setMetadataQuerySupplier(
        () ->
            new RelMetadataQuery(metadata) {
              // To find these, Calcite compiles and logs conditions, and fails on correlated ones.
              @Override
              public RelOptPredicateList getPulledUpPredicates(RelNode step) {
                return RelOptPredicateList.EMPTY;
              }
            });
    return cluster;
  }

  /**
   * Without simplification, which would compute with Calcite's order of text and its rounding,
   * without dropping an aggregate of unique rows, which gives GROUPING the wrong type, and without
   * merging projections, which would leave a subquery reading the wrong outer column.
   */
  private static RelBuilder.Config literally(RelBuilder.Config config) {
    return config
        .withSimplify(false)
        .withSimplifyValues(false)
        .withAggregateUnique(true)
        .withBloat(-1);
  }

  private static AbstractTable declaration(Relation table) {
    return new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory factory) {
        return Types.of(table.columns(), factory);
      }
    };
  }

  /** Leaves a cast of a literal to be run, where Calcite would pad, cut or round it. */
  private static final class CastsAsCalls extends RexBuilder {

    CastsAsCalls(RelDataTypeFactory types) {
      super(types);
    }

    @Override
    public RexNode makeCast(
        SqlParserPos place,
        RelDataType type,
        RexNode value,
        boolean matchNullability,
        boolean safe,
        RexLiteral format) {
      return value instanceof RexLiteral literal
              && !literal.isNull()
              && !SqlTypeUtil.equalSansNullability(typeFactory, type, value.getType())
          ? makeAbstractCast(place, type, value, safe, format)
          : super.makeCast(place, type, value, matchNullability, safe, format);
    }
  }
}
