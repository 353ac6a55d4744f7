package dev.loadline.sql.internal.operator;

import dev.loadline.sql.internal.plan.Errors;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.plan.Types;
import dev.loadline.sql.internal.scalar.Encoding;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.aggregate.DecimalSums;
import dev.loadline.store.internal.aggregate.DistinctAccumulator;
import dev.loadline.store.internal.aggregate.ExtremeAccumulator;
import dev.loadline.store.internal.aggregate.GroupCounts;
import dev.loadline.store.internal.aggregate.GroupedAccumulator;
import dev.loadline.store.internal.aggregate.MergeableAccumulator;
import dev.loadline.store.internal.aggregate.RealSums;
import dev.loadline.store.internal.aggregate.SumAccumulator;
import dev.loadline.store.internal.aggregate.VarianceAccumulator;
import dev.loadline.store.internal.batch.Vector;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * One call of an aggregate function, with its types. FILTER and WITHIN GROUP are the caller's to
 * apply.
 */
public final class AggregateFunction {
  private final SqlKind kind;
  private final RelDataType type;
  private final Encoding encoding;
  private final List<Encoding> arguments;
  private final boolean isDistinct;
  private final SqlParserPos place;
  private final Supplier<MergeableAccumulator> factory;

  private AggregateFunction(
      SqlAggFunction function,
      List<RelDataType> arguments,
      RelDataType type,
      boolean distinct,
      SqlParserPos place) {
    kind = function.getKind();
    this.type = type;
    encoding = Encoding.of(type);
    this.arguments = arguments.stream().map(Encoding::of).toList();
    isDistinct = distinct && kind != SqlKind.MIN && kind != SqlKind.MAX;
    this.place = place;
    factory =
        switch (kind) {
          case COUNT -> GroupCounts::new;
          case SUM -> () -> sum(SumAccumulator.Result.SUM);
          case SUM0 -> () -> sum(SumAccumulator.Result.SUM_OR_ZERO);
          case AVG -> () -> sum(SumAccumulator.Result.MEAN);
          case MIN, ARG_MIN ->
              () -> new ExtremeAccumulator(ExtremeAccumulator.LEAST, argumentTypes());
          case MAX, ARG_MAX ->
              () -> new ExtremeAccumulator(ExtremeAccumulator.GREATEST, argumentTypes());
          case ANY_VALUE -> () -> new ExtremeAccumulator(ExtremeAccumulator.FIRST, argumentTypes());
          case SINGLE_VALUE -> () -> new SingleValueAccumulator(argumentTypes().getFirst());
          case LISTAGG -> () -> new ListAccumulator(this.arguments);
          case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> this::variance;
          default -> named(function.getName());
        };
  }

  /** For any call but those of {@link #isConstant}, whose arguments are among these columns. */
  public static AggregateFunction of(AggregateCall call, RelDataType input) {
    if (call.distinctKeys != null) {
      throw Errors.unsupported(call.getParserPosition(), "WITHIN DISTINCT");
    }
    return new AggregateFunction(
        call.getAggregation(),
        call.getArgList().stream()
            .map(column -> input.getFieldList().get(column).getType())
            .toList(),
        call.getType(),
        call.isDistinct(),
        call.getParserPosition());
  }

  public static AggregateFunction of(RexOver over) {
    return new AggregateFunction(
        over.getAggOperator(),
        RexUtil.types(over.getOperands()),
        over.getType(),
        over.isDistinct(),
        over.getParserPosition());
  }

  /** Whether the call depends on no row: GROUPING, or a literal that the planner has put there. */
  public static boolean isConstant(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return kind == SqlKind.GROUPING || kind == SqlKind.LITERAL_AGG;
  }

  public Encoding encoding() {
    return encoding;
  }

  boolean isDistinct() {
    return isDistinct;
  }

  /** Whether it takes decimals in any form, and not only in their {@link Encoding}. */
  boolean takesShortDecimals() {
    return !isDistinct && (kind == SqlKind.SUM || kind == SqlKind.SUM0 || kind == SqlKind.AVG);
  }

  List<ColumnType> argumentTypes() {
    return arguments.stream().map(Encoding::type).toList();
  }

  public GroupedAccumulator newAccumulator() {
    return isDistinct ? new DistinctAccumulator(factory.get(), argumentTypes()) : factory.get();
  }

  /** One that leaves DISTINCT to the caller too. */
  MergeableAccumulator newPlainAccumulator() {
    return factory.get();
  }

  /** The results of the first {@code count} of these groups, or a {@link StatementException}. */
  public Vector results(GroupedAccumulator accumulator, int[] groups, int count) {
    Vector out = new Vector(encoding.type(), count);
    for (int i = 0; i < count; i++) {
      result(accumulator, groups[i], out);
    }
    return out;
  }

  /** Appends one group's result to a vector of the {@link #encoding}. */
  public void result(GroupedAccumulator accumulator, int group, Vector out) {
    try {
      accumulator.result(group, out);
    } catch (StatementException e) {
      throw e.position().isPresent() ? e : Errors.at(place, e.reason());
    } catch (ArithmeticException e) {
      throw Errors.at(
          place,
          "The %s is out of the range of %s.%s"
              .formatted(
                  accumulator instanceof SumAccumulator ? "sum" : "result",
                  Types.describe(type),
                  SqlTypeUtil.isIntType(type) ? " CAST the values to DECIMAL(38,0)." : ""));
    }
  }

  /** The aggregates that Calcite has no kind for. */
  private Supplier<MergeableAccumulator> named(String name) {
    return switch (name) {
      case "SUM" -> VectorSumAccumulator::new;
      case "ARRAY_AGG", "MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC", "MODE" -> {
        if (encoding.family() == Encoding.Family.NONE) {
          throw Errors.unsupported(place, name + " of this type");
        }
        yield () ->
            new CollectingAccumulator(CollectingAccumulator.Result.valueOf(name), arguments, type);
      }
      case "CORR", "COVAR_POP", "COVAR_SAMP", "REGR_SLOPE", "REGR_INTERCEPT" ->
          () -> new CovarianceAccumulator(CovarianceAccumulator.Result.valueOf(name), arguments);
      default -> throw Errors.unsupported(place, name);
    };
  }

  private MergeableAccumulator sum(SumAccumulator.Result result) {
    Encoding values = arguments.getFirst();
    return new SumAccumulator(
        values.type().equals(ColumnType.DOUBLE) ? new RealSums() : new DecimalSums(values.scale()),
        result,
        encoding.scale());
  }

  private MergeableAccumulator variance() {
    return new VarianceAccumulator(
        kind == SqlKind.STDDEV_SAMP || kind == SqlKind.VAR_SAMP,
        kind == SqlKind.STDDEV_SAMP || kind == SqlKind.STDDEV_POP,
        arguments.getFirst().scale(),
        encoding.scale());
  }
}
