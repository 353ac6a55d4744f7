package dev.loadline.sql.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** Reads one list of tokens from start to end, and writes another. */
abstract class TokenRewriter implements SqlParserImplConstants {

  final List<Token> out = new ArrayList<>();
  List<Token> in = List.of();

  /** The place of the next token to read. */
  int at;

  /** Reads at least one token. */
  abstract void step();

  /** The last token is the end of the text. */
  List<Token> translate(List<Token> tokens) {
    in = tokens;
    while (at < in.size()) {
      step();
    }
    return out;
  }

  boolean touches(Token before) {
    return kind(0) != EOF
        && in.get(at).beginLine == before.endLine
        && in.get(at).beginColumn == before.endColumn + 1;
  }

  /** Whether the call that starts here has a comma of its own. */
  boolean hasComma() {
    int depth = 1;
    for (int i = 2; depth > 0 && kind(i) != EOF; i++) {
      if (kind(i) == COMMA && depth == 1) {
        return true;
      }
      depth += kind(i) == LPAREN || kind(i) == LBRACKET ? 1 : 0;
      depth -= kind(i) == RPAREN || kind(i) == RBRACKET ? 1 : 0;
    }
    return false;
  }

  int kind(int ahead) {
    return at + ahead < in.size() ? in.get(at + ahead).kind : EOF;
  }

  String word(int ahead) {
    return kind(ahead) == EOF ? "" : in.get(at + ahead).image.toUpperCase(Locale.ROOT);
  }

  int previous() {
    return out.isEmpty() ? EOF : out.getLast().kind;
  }

  void copy() {
    out.add(in.get(at++));
  }

  /** They stand for the token that was last read. */
  void add(int... kinds) {
    Token last = in.get(at - 1);
    for (int kind : kinds) {
      out.add(made(kind, last.image, last));
    }
  }

  void name(String name) {
    out.add(made(IDENTIFIER, name, in.get(at - 1)));
  }

  static Token made(int kind, String image, Token model) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    token.beginLine = model.beginLine;
    token.beginColumn = model.beginColumn;
    token.endLine = model.endLine;
    token.endColumn = model.endColumn;
    return token;
  }

  static SqlParserPos place(Token token) {
    return new SqlParserPos(token.beginLine, token.beginColumn);
  }

  /** Whether names in parentheses, AS and a query follow, as after the name of a WITH. */
  boolean declaresColumns() {
    int end = 3;
    while (kind(end) == COMMA) {
      end += 2;
    }
    return kind(end) == RPAREN && kind(end + 1) == AS && kind(end + 2) == LPAREN;
  }
}
