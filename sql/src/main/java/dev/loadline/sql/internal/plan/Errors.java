package dev.loadline.sql.internal.plan;

import dev.loadline.checkpoint.internal.fault.Causes;
import dev.loadline.store.Column;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever Calcite throws into a {@link StatementException} in the user's terms. */
public final class Errors {

  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile("(Column|Object|Unknown identifier) '(.*?)'( not found.*)?", Pattern.DOTALL);
  private static final Pattern CHARSET = Pattern.compile(" CHARACTER SET \"[^\"]*\"");
  private static final int LONGEST_TEXT = 600;

  private Errors() {}

  public static StatementException at(SqlParserPos place, String reason) {
    return place.getLineNum() < 1
        ? new StatementException(reason)
        : new StatementException(
            reason, new StatementException.Position(place.getLineNum(), place.getColumnNum()));
  }

  public static StatementException unsupported(SqlParserPos place, String what) {
    return at(place, Names.printable(what) + " is not part of Loadline's SQL.")
        .as(SqlState.FEATURE_NOT_SUPPORTED);
  }

  /** The part of the text at this place, or nothing if that spans lines. */
  static String textAt(SqlParserPos place, String text) {
    String line = text.lines().skip(Math.max(0, place.getLineNum() - 1)).findFirst().orElse("");
    return place.getLineNum() > 0
            && place.getLineNum() == place.getEndLineNum()
            && place.getEndColumnNum() <= line.length()
        ? line.substring(place.getColumnNum() - 1, place.getEndColumnNum())
        : "";
  }

  static StatementException tooComplex() {
    return new StatementException("The statement is too long or too deeply nested. Split it up.")
        .as(SqlState.STATEMENT_TOO_COMPLEX);
  }

  /** Does the work. The tables' names serve as hints in its errors. */
  public static <T> T translating(List<Relation> tables, Supplier<T> work) {
    return translating(tables, SqlNodeList.EMPTY, work);
  }

  /** The columns of the tables that the query names serve as hints too. */
  static <T> T translating(List<Relation> tables, SqlNode query, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | AssertionError | StackOverflowError thrown) {
      throw translate(thrown, tables, query);
    }
  }

  static StatementException translate(Throwable thrown) {
    return translate(thrown, List.of(), SqlNodeList.EMPTY);
  }

  private static StatementException translate(
      Throwable thrown, List<Relation> tables, SqlNode query) {
    for (Throwable cause : Causes.of(thrown)) {
      if (cause instanceof StatementException ours) {
        return ours;
      }
      if (cause instanceof StackOverflowError) {
        return tooComplex();
      }
      if (cause instanceof CalciteContextException placed && placed.getCause() != null) {
        String message = String.valueOf(placed.getCause().getMessage());
        return at(
                new SqlParserPos(placed.getPosLine(), placed.getPosColumn()),
                explain(message, tables, query))
            .as(stateOf(message));
      }
    }
    LOG.debug("A statement could not be planned.", thrown);
    return new StatementException(
        thrown instanceof CalciteException
            ? explain(String.valueOf(thrown.getMessage()), tables, query)
            : "The statement uses SQL in a way that Loadline cannot plan. Write it more simply.");
  }

  private static SqlState stateOf(String message) {
    Matcher unknown = UNKNOWN_NAME.matcher(message);
    if (unknown.matches()) {
      return unknown.group(1).equals("Object")
          ? SqlState.UNDEFINED_TABLE
          : SqlState.UNDEFINED_COLUMN;
    }
    return message.matches("(?s)(No match found for function|Cannot apply).*")
        ? SqlState.UNDEFINED_FUNCTION
        : SqlState.SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION;
  }

  private static String explain(String message, List<Relation> tables, SqlNode query) {
    Matcher unknown = UNKNOWN_NAME.matcher(message);
    if (!unknown.matches()) {
      String text = CHARSET.matcher(message).replaceAll("").strip().replaceAll("\\s*\n\\s*", " ");
      return Names.printable(text.substring(0, Math.min(text.length(), LONGEST_TEXT)))
          + (text.endsWith(".") ? "" : ".");
    }
    String name = unknown.group(2);
    boolean isTable = unknown.group(1).equals("Object");
    List<String> known = isTable ? tables.stream().map(Relation::name).toList() : columnsOf(tables);
    boolean elsewhere = known.stream().anyMatch(name::equalsIgnoreCase);
    return "There is no %s %s%s"
        .formatted(
            isTable ? "table" : "column",
            Names.quote(name),
            elsewhere
                ? " at this place in the statement."
                : "." + Names.hint(name, isTable ? known : columnsOf(namedIn(query, tables))));
  }

  private static List<String> columnsOf(List<Relation> tables) {
    return tables.stream()
        .flatMap(table -> table.columns().stream())
        .map(Column::name)
        .distinct()
        .toList();
  }

  private static List<Relation> namedIn(SqlNode query, List<Relation> tables) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    query.accept(
        new SqlBasicVisitor<Boolean>() {
          @Override
          public Boolean visit(SqlIdentifier identifier) {
            return names.addAll(identifier.names);
          }
        });
    return tables.stream().filter(table -> names.contains(table.name())).toList();
  }
}
