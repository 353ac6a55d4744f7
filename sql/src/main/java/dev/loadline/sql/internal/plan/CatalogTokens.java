package dev.loadline.sql.internal.plan;

import dev.loadline.sql.internal.catalog.SystemCatalog;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Spells what programs write for PostgreSQL's catalog in the way that people would, for {@link
 * DialectTokens} to take further.
 *
 * <pre>
 * pg_catalog.f(x), x::pg_catalog.t   f(x), x::t
 * a OPERATOR(pg_catalog.=) b         a = b
 * a OPERATOR(pg_catalog.~~) p        a LIKE p ESCAPE '\'
 * x COLLATE "C"                      x
 * pg_get_keywords()                  pg_get_keywords, a table
 * (pair).x, (pair).n                 (pair)[1], (pair)[2]    of what _pg_expandarray gives
 * </pre>
 */
final class CatalogTokens extends TokenRewriter {
  static final String EXPAND_ARRAY = "_PG_EXPANDARRAY";

  private static final Set<String> OWN_NAMES =
      Set.of("CURRENT_CATALOG", "CURRENT_USER", "CURRENT_ROLE", "SESSION_USER");

  private boolean hasPairs;

  @Override
  List<Token> translate(List<Token> tokens) {
    hasPairs = tokens.stream().anyMatch(token -> token.image.equalsIgnoreCase(EXPAND_ARRAY));
    return super.translate(tokens);
  }

  @Override
  void step() {
    if (isQualifier(0) && (kind(3) == LPAREN || previous() == COLON || previous() == AS)) {
      at += 2;
    } else if (word(0).equals("OPERATOR") && kind(1) == LPAREN && isQualifier(2)) {
      operator();
    } else if (kind(0) == COLLATE) {
      collation();
    } else if (word(0).equals("PG_GET_KEYWORDS") && kind(1) == LPAREN && kind(2) == RPAREN) {
      copy();
      at += 2;
    } else if (OWN_NAMES.contains(word(0)) && previous() != AS && previous() != DOT) {
      out.add(made(QUOTED_STRING, "'" + SystemCatalog.LOADLINE + "'", in.get(at++)));
    } else if (hasPairs && previous() == RPAREN && kind(0) == DOT && word(1).matches("X|N")) {
      Token index = made(UNSIGNED_INTEGER_LITERAL, word(1).equals("X") ? "1" : "2", in.get(at + 1));
      at += 2;
      add(LBRACKET);
      out.add(index);
      add(RBRACKET);
    } else {
      copy();
    }
  }

  private boolean isQualifier(int ahead) {
    return kind(ahead + 1) == DOT
        && (word(ahead).equalsIgnoreCase(SystemCatalog.PG_CATALOG)
            || word(ahead).equalsIgnoreCase(SystemCatalog.INFORMATION_SCHEMA));
  }

  private void operator() {
    at += 4;
    if (kind(0) == BEL && kind(1) == BEL) {
      like();
      return;
    }
    while (kind(0) != RPAREN && kind(0) != EOF) {
      copy();
    }
    at += kind(0) == RPAREN ? 1 : 0;
  }

  private void like() {
    Token operator = in.get(at);
    boolean ignoresCase = kind(2) == STAR;
    at += ignoresCase ? 3 : 2;
    if (kind(0) != RPAREN || !word(1).matches("(?s)'.*|\\?|\\$\\d+") || kind(2) == CONCAT) {
      throw Errors.at(place(operator), "~~ takes text in quotes or a parameter. Write LIKE.");
    }
    at++;
    if (operator.image.startsWith("!")) {
      add(NOT);
    }
    add(ignoresCase ? ILIKE : LIKE);
    copy();
    add(ESCAPE);
    out.add(made(QUOTED_STRING, "'\\'", operator));
  }

  private void collation() {
    Token keyword = in.get(at);
    at += isQualifier(1) ? 3 : 1;
    if (!word(0).replace("\"", "").matches("DEFAULT|C|POSIX")) {
      throw Errors.at(
          place(keyword), "Text is ordered by code point, so the only collation is \"C\".");
    }
    at++;
  }
}
