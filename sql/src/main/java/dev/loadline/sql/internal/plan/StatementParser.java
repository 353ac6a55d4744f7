package dev.loadline.sql.internal.plan;

import dev.loadline.store.internal.value.Names;
import java.io.Reader;
import java.util.Objects;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.parser.impl.TokenMgrError;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlConformance;

/** Parses SQL text. Every mistake is a {@link StatementException}. */
public final class StatementParser {

  /** Standard SQL, with {@code !=}, {@code %}, and aliases and ordinals in GROUP BY. */
  static final SqlConformance CONFORMANCE =
      new SqlAbstractConformance() {
        @Override
        public boolean isBangEqualAllowed() {
          return true;
        }

        @Override
        public boolean isPercentRemainderAllowed() {
          return true;
        }

        @Override
        public boolean isOffsetLimitAllowed() {
          return true;
        }

        @Override
        public boolean allowPluralTimeUnits() {
          return true;
        }

        @Override
        public boolean allowExtendedTrim() {
          return true;
        }

        // Casts from booleans to numbers, and from text to arrays.
        @Override
        public boolean allowLenientCoercion() {
          return true;
        }

        @Override
        public boolean isGroupByAlias() {
          return true;
        }

        @Override
        public boolean isGroupByOrdinal() {
          return true;
        }

        @Override
        public boolean isHavingAlias() {
          return true;
        }

        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  private static final int LONGEST_TEXT = 200_000;
  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withUnquotedCasing(Casing.UNCHANGED)
          .withCaseSensitive(false)
          .withIdentifierMaxLength(LONGEST_TEXT)
          .withConformance(CONFORMANCE);

  private interface Rule {
    SqlNode parse(SqlParser parser) throws SqlParseException;
  }

  private StatementParser() {}

  /** One query, which may end in a semicolon. Any other statement is refused. */
  public static SqlNode query(String text) {
    SqlNodeList statements = (SqlNodeList) parse(text, SqlParser::parseStmtList);
    if (statements.isEmpty()) {
      throw new StatementException("The SQL is empty.");
    }
    if (statements.size() > 1) {
      throw Errors.at(statements.get(1).getParserPosition(), "Give one statement at a time.");
    }
    SqlNode statement = statements.getFirst();
    if (!statement.isA(SqlKind.QUERY)) {
      throw Errors.at(
              statement.getParserPosition(),
              "Only a query, such as a SELECT, is allowed. Rows change through commands.")
          .as(SqlState.READ_ONLY_SQL_TRANSACTION);
    }
    return statement;
  }

  public static SqlNode expression(String text) {
    return QueryOnlySyntax.refuseIn(parse(text, SqlParser::parseExpression));
  }

  private static SqlNode parse(String text, Rule rule) {
    if (text.isBlank()) {
      throw new StatementException("The SQL is empty.");
    }
    if (text.length() > LONGEST_TEXT) {
      throw Errors.tooComplex();
    }
    try {
      DialectTokens tokens = new DialectTokens();
      SqlParser parser =
          SqlParser.create(text, CONFIG.withParserFactory(reader -> parser(reader, tokens)));
      SqlNode node = DialectExpressions.rewrite(rule.parse(parser), tokens);
      node.accept(new UnsupportedSyntax());
      return node;
    } catch (SqlParseException e) {
      StatementException mistake = mistake(e, text);
      throw mistake.as(mistake.state().orElse(SqlState.SYNTAX_ERROR));
    } catch (RuntimeException | StackOverflowError e) {
      throw Errors.translate(e);
    }
  }

  private static StatementException mistake(SqlParseException thrown, String text) {
    if (thrown.getCause() instanceof ParseException unexpected && unexpected.currentToken != null) {
      Token token = unexpected.currentToken.next;
      // Where the parser looked ahead, the token that does not fit is the last one that it names.
      for (int[] expected : unexpected.expectedTokenSequences) {
        if (expected.length > 1 && expected[0] == token.kind && token.next != null) {
          token = token.next;
          break;
        }
      }
      return unexpected(token);
    }
    SqlParserPos place = Objects.requireNonNullElse(thrown.getPos(), SqlParserPos.ZERO);
    if (thrown.getCause() instanceof ParseException) {
      return misplacedKeyword(place, Errors.textAt(place, text));
    }
    if (thrown.getCause() instanceof TokenMgrError) {
      return Errors.at(place, "A quote or a comment is not closed, or a character is not SQL.");
    }
    StatementException translated =
        Errors.translate(Objects.requireNonNullElse(thrown.getCause(), thrown));
    return translated.position().isPresent() ? translated : Errors.at(place, translated.reason());
  }

  private static StatementException unexpected(Token token) {
    SqlParserPos place = new SqlParserPos(token.beginLine, token.beginColumn);
    if (token.kind == SqlParserImplConstants.EOF) {
      return Errors.at(place, "The SQL ends too early.");
    }
    boolean isKeyword =
        token.kind != SqlParserImplConstants.IDENTIFIER && token.image.matches("[A-Za-z_]+");
    return isKeyword
        ? misplacedKeyword(place, token.image)
        : Errors.at(place, Names.quote(token.image) + " is not expected here.");
  }

  private static StatementException misplacedKeyword(SqlParserPos place, String word) {
    return Errors.at(
        place,
        Names.quote(word) + " is not expected here. If it is a name, write it in double quotes.");
  }

  private static SqlAbstractParserImpl parser(Reader text, DialectTokens tokens) {
    SqlParserImpl parser = new SqlParserImpl(text);
    parser.token_source = new EverydayNames(text, tokens);
    return parser;
  }
}
