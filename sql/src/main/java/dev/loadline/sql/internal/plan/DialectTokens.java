package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.SystemCatalog;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Spells the syntax of PostgreSQL and DuckDB in tokens that Calcite's grammar takes. Each new token
 * has the position of the one that it stands for. Where the grammar has no form of the same
 * meaning, a marker carries the syntax to {@link DialectExpressions} or {@link DialectQueries}.
 *
 * <pre>
 * x::t                  x[CAST(marker AS t)]      brackets bind as tightly as :: does
 * x AT TIME ZONE z      x[marker(z)]
 * DISTINCT ON (k) a     marker(k), a
 * * EXCLUDE (a)         *, marker(a)
 * GROUP BY ALL          GROUP BY marker
 * x ~ p                 x RLIKE p
 * POSITION(a IN b)      POSITION(a, b)            the grammar takes few kinds of a
 * GENERATE_SERIES(a, b) UNNEST(GENERATE_SERIES(a, b)), in FROM
 * </pre>
 *
 * <p>Calcite's Babel grammar is no help: its :: casts all of {@code a + b::int}, and it has none of
 * the other forms but ~.
 */
final class DialectTokens extends TokenRewriter {

  // No name without quotes has a space in it.
  static final String CAST_OPERAND = "cast operand";
  static final String AT_TIME_ZONE = "AT TIME ZONE";
  static final String DISTINCT_ON = "DISTINCT ON";
  static final String STAR_EXCLUDE = "* EXCLUDE";
  static final String BY_ALL = "BY ALL";

  private static final int MOST_PARAMETERS = 65_535;
  private static final Pattern NUMBERED = Pattern.compile("\\$\\d+");
  private static final Pattern GROUPED = Pattern.compile("(\\d++(_\\d++)*+)?(\\.\\d++(_\\d++)*+)?");
  private static final Pattern UNIT =
      Pattern.compile("(YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND)S?");
  private static final Set<Integer> BEFORE_A_VALUE =
      Set.of(LPAREN, COMMA, SELECT, EQ, STAR, PLUS, MINUS, THEN, ELSE);
  private static final Set<Integer> BEFORE_AN_ALIAS =
      Set.of(AS, WITH, RECURSIVE, RPAREN, IDENTIFIER, DOT);
  private static final Set<Integer> BEFORE_A_TABLE = Set.of(FROM, JOIN, COMMA, LATERAL);
  private static final Set<Integer> AFTER_A_CLAUSE =
      Set.of(
          EOF, SEMICOLON, RPAREN, HAVING, WINDOW, QUALIFY, ORDER, LIMIT, OFFSET, FETCH, UNION,
          INTERSECT, EXCEPT);

  /** What is under way between one pair of parentheses. */
  private static final class Level {
    boolean lacksFrom;
    boolean inPosition;
    int openAsofJoins;
    Runnable onClose = () -> {};
  }

  private final List<Integer> parameters = new ArrayList<>();
  private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level()));
  private boolean numbered;

  /** The parameter, counted from 0, that stands at this one of the places that have any. */
  int parameterAt(int place) {
    return parameters.get(place);
  }

  @Override
  void step() {
    Level level = levels.getFirst();
    if (level.inPosition && (kind(0) == IN || (kind(0) == FROM && previous() != DISTINCT))) {
      in.get(at).kind = COMMA;
    }
    switch (kind(0)) {
      case LPAREN -> open(() -> {});
      case RPAREN -> close();
      case COLON -> cast();
      case BEL -> pattern();
      case HOOK -> parameter(false);
      case UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, APPROX_NUMERIC_LITERAL -> number();
      case LBRACKET -> bracket();
      case INTERVAL -> interval();
      case ASOF -> asof(level);
      case SELECT -> select(level);
      case FROM -> {
        level.lacksFrom &= previous() == DISTINCT;
        copy();
      }
      case WHERE -> where(level);
      case MATCH_CONDITION, ON, USING -> joinCondition(level);
      case AS -> as(level);
      case BY -> by();
      case STAR -> star();
      case AT -> atTimeZone();
      default -> word();
    }
  }

  private void open(Runnable onClose) {
    copy();
    levels.push(new Level());
    levels.getFirst().onClose = onClose;
  }

  private void close() {
    copy();
    if (levels.size() > 1) {
      levels.pop().onClose.run();
    }
  }

  private void cast() {
    if (kind(1) != COLON || !word(2).matches("\\w+")) {
      copy();
      return;
    }
    at += 2;
    startCast();
    copy();
    if (kind(0) == PRECISION || kind(0) == VARYING) {
      copy();
    }
    if (kind(0) == LPAREN) {
      do {
        copy();
      } while (kind(0) != EOF && previous() != RPAREN);
    }
    if ((kind(0) == WITH || kind(0) == WITHOUT) && (kind(1) == TIME || kind(1) == LOCAL)) {
      do {
        copy();
      } while (kind(0) != EOF && previous() != ZONE);
    }
    if (kind(0) == LBRACKET && kind(1) == RBRACKET) {
      bracket();
    }
    endCast();
  }

  private void startCast() {
    add(LBRACKET, CAST, LPAREN);
    name(CAST_OPERAND);
    add(AS);
    // An interval's type has no unit here, so it passes as a name.
    if (kind(0) == INTERVAL) {
      in.get(at).kind = IDENTIFIER;
    }
  }

  private void endCast() {
    add(RPAREN, RBRACKET);
  }

  private void bracket() {
    if (kind(1) == RBRACKET && previous() != ARRAY && !BEFORE_A_VALUE.contains(previous())) {
      at += 2;
      add(ARRAY);
      return;
    }
    if (BEFORE_A_VALUE.contains(previous())) {
      out.add(made(ARRAY, "ARRAY", in.get(at)));
    }
    copy();
  }

  private void interval() {
    boolean hasOwnUnits =
        kind(1) == QUOTED_STRING
            && (word(1).matches(".*[A-Z].*") || !UNIT.matcher(word(2)).matches());
    if (!hasOwnUnits) {
      copy();
      return;
    }
    Token keyword = in.get(at++);
    copy();
    startCast();
    out.add(made(IDENTIFIER, "INTERVAL", keyword));
    endCast();
  }

  /** The lexer ends a number at an underscore or a letter, and the rest would be an alias. */
  private void number() {
    Token number = in.get(at);
    copy();
    if (kind(0) != IDENTIFIER || !touches(number)) {
      return;
    }
    while (touches(number) && in.get(at).image.matches("\\.?\\w+")) {
      Token more = in.get(at++);
      number.image += more.image;
      number.endColumn = more.endColumn;
    }
    if (!GROUPED.matcher(number.image).matches()) {
      throw Errors.at(place(number), Names.quote(number.image) + " is not a number.");
    }
    number.image = number.image.replace("_", "");
    number.kind = number.image.contains(".") ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
  }

  private void pattern() {
    Token operator = in.get(at++);
    if (!operator.image.endsWith("~")) {
      throw Errors.at(
          place(operator), "// is no operator. / divides whole numbers, and -- starts a comment.");
    }
    boolean ignoresCase = kind(0) == STAR;
    at += ignoresCase ? 1 : 0;
    if (operator.image.startsWith("!")) {
      add(NOT);
    }
    add(RLIKE);
    if (ignoresCase) {
      out.add(made(QUOTED_STRING, "'(?iu)'", operator));
      add(CONCAT);
    }
  }

  private void parameter(boolean hasNumber) {
    Token token = in.get(at);
    if (!parameters.isEmpty() && numbered != hasNumber) {
      throw Errors.at(place(token), "Write all parameters as ?, or all as $1, $2 and so on.");
    }
    numbered = hasNumber;
    double number =
        hasNumber ? Double.parseDouble(token.image.substring(1)) : parameters.size() + 1;
    if (number < 1 || number > MOST_PARAMETERS) {
      throw Errors.at(place(token), "Parameters count from $1 to $" + MOST_PARAMETERS + ".");
    }
    parameters.add((int) number - 1);
    token.kind = HOOK;
    copy();
  }

  private void asof(Level level) {
    level.openAsofJoins++;
    if (kind(1) == LEFT) {
      out.add(in.get(at + 1));
      copy();
      at += kind(1) == OUTER ? 2 : 1;
    } else {
      copy();
      at += kind(0) == INNER ? 1 : 0;
    }
  }

  private void joinCondition(Level level) {
    if (level.openAsofJoins > 0) {
      level.openAsofJoins--;
      if (kind(0) == USING) {
        throw Errors.at(place(in.get(at)), "An ASOF JOIN takes ON: ON a.k = b.k AND a.t >= b.t.");
      }
      if (kind(0) == ON) {
        add(MATCH_CONDITION, NULL);
      }
    }
    copy();
  }

  private void select(Level level) {
    level.lacksFrom = true;
    copy();
    if (kind(0) == DISTINCT && kind(1) == ON && kind(2) == LPAREN) {
      at += 2;
      name(DISTINCT_ON);
      open(() -> add(COMMA));
    }
  }

  private void where(Level level) {
    if (level.lacksFrom) {
      level.lacksFrom = false;
      add(FROM, LPAREN, VALUES, TRUE, RPAREN);
    }
    copy();
  }

  private void as(Level level) {
    copy();
    if (word(0).equals("MATERIALIZED") && kind(1) == LPAREN) {
      at++;
    } else if (kind(0) == NOT && word(1).equals("MATERIALIZED")) {
      at += 2;
    } else if (level.lacksFrom
        && word(0).matches("[A-Z_]+")
        && (kind(1) == COMMA || kind(1) == FROM)) {
      // After AS, any word names a result.
      in.get(at).kind = IDENTIFIER;
      copy();
    }
  }

  private void by() {
    copy();
    if (kind(0) == ALL && (AFTER_A_CLAUSE.contains(kind(1)) || kind(1) == ASC || kind(1) == DESC)) {
      at++;
      name(BY_ALL);
    }
  }

  private void star() {
    boolean isColumns = Set.of(SELECT, DISTINCT, COMMA, DOT).contains(previous());
    copy();
    if (isColumns && kind(0) == EXCLUDE && kind(1) != EOF) {
      at++;
      add(COMMA);
      name(STAR_EXCLUDE);
      if (kind(0) != LPAREN) {
        add(LPAREN);
        copy();
        add(RPAREN);
      }
    }
  }

  /** The zone is one value: a literal, a name, a call, or anything in parentheses. */
  private void atTimeZone() {
    if (kind(1) != TIME || kind(2) != ZONE || kind(3) == EOF) {
      // A column may have this name.
      in.get(at).kind = IDENTIFIER;
      copy();
      return;
    }
    at += 3;
    add(LBRACKET);
    name(AT_TIME_ZONE);
    add(LPAREN);
    if (kind(0) == HOOK) {
      parameter(false);
    } else if (kind(0) != LPAREN) {
      word();
      while (kind(0) == DOT && kind(1) != EOF) {
        copy();
        copy();
      }
    }
    if (kind(0) == LPAREN) {
      open(() -> add(RPAREN, RBRACKET));
    } else {
      add(RPAREN, RBRACKET);
    }
  }

  private void word() {
    Token token = in.get(at);
    if (token.kind == IDENTIFIER && NUMBERED.matcher(token.image).matches()) {
      parameter(true);
    } else if (word(0).matches("ISNULL|NOTNULL")
        && kind(1) != LPAREN
        && (previous() == IDENTIFIER || previous() == RPAREN)) {
      at++;
      add(
          token.image.length() == "ISNULL".length()
              ? new int[] {IS, NULL}
              : new int[] {IS, NOT, NULL});
    } else if (word(0).equals("CURRENT_SCHEMA")) {
      at += kind(1) == LPAREN && kind(2) == RPAREN ? 3 : 1;
      out.add(made(QUOTED_STRING, "'" + SystemCatalog.PUBLIC + "'", token));
    } else if (word(0).equals("TIMESTAMPTZ") && kind(1) == QUOTED_STRING) {
      at++;
      add(TIMESTAMP, WITH, TIME, ZONE);
    } else if (kind(1) == LPAREN && startsCall()) {
      function(token);
    } else {
      copy();
    }
  }

  /** A name before a parenthesis may also be an alias or a WITH, with its columns. */
  private boolean startsCall() {
    return Character.isLetter(word(0).charAt(0))
        && !BEFORE_AN_ALIAS.contains(previous())
        && !declaresColumns();
  }

  private void function(Token token) {
    String name = word(0).equals("TRIM") && hasComma() ? "BTRIM" : Synonyms.of(word(0));
    boolean inSelectList = levels.getFirst().lacksFrom;
    if (name.equals("GENERATE_SERIES") && !inSelectList && BEFORE_A_TABLE.contains(previous())) {
      at++;
      add(UNNEST, LPAREN);
      name(name);
      open(() -> add(RPAREN));
      return;
    }
    if (name.equals("UNNEST") && inSelectList) {
      token.kind = IDENTIFIER;
      token.image = "$UNNEST";
    } else if (!name.equals(word(0))
        || name.equals("POSITION")
        || (DeclaredFunctions.has(name) && token.kind != ARRAY)) {
      // The grammar takes an ORDER BY only within these two.
      token.kind =
          switch (name) {
            case "ARRAY_AGG" -> ARRAY_AGG;
            case "STRING_AGG" -> STRING_AGG;
            default -> IDENTIFIER;
          };
      token.image = name;
    }
    copy();
    open(() -> {});
    levels.getFirst().inPosition = name.equals("POSITION");
    if (name.equals("COUNT") && kind(0) == RPAREN) {
      add(STAR);
    } else if (name.equals("EXTRACT") && kind(0) == QUOTED_STRING) {
      String unit = word(0).replace("'", "");
      out.add(
          made(
              UNIT.matcher(unit).matches() || unit.matches("EPOCH|DOW|DOY|ISODOW|ISOYEAR")
                  ? List.of(tokenImage).indexOf('"' + unit + '"')
                  : QUOTED_STRING,
              unit,
              in.get(at++)));
    }
  }
}
