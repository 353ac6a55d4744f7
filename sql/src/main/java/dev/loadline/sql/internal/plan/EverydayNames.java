package dev.loadline.sql.internal.plan;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.SimpleCharStream;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Hands Calcite's parser everyday words, which standard SQL reserves, as names wherever they cannot
 * be meant as keywords. The text and its positions stay as they are.
 */
final class EverydayNames extends SqlParserImplTokenManager {

  private static final Set<String> UNITS = words("YEAR MONTH DAY HOUR MINUTE SECOND");
  private static final Set<String> OTHERS =
      words(
          """
          ABS AVG BEGIN CALL CARDINALITY CHARACTER CHECK CLOSE COMMIT CONDITION COUNT CYCLE DATE DATETIME DEC
          DEFAULT ELEMENT EMPTY EXP EXTERNAL FILTER FLOOR FREE FRIDAY FUNCTION GLOBAL HOLD IDENTITY
          INDICATOR INITIAL LANGUAGE LARGE LOCAL LOWER MATCH MATCHES MAX MEASURE MEASURES MEMBER
          METHOD MIN MODULE MONDAY NATIONAL NEW OLD OPEN OUT PARAMETER PATTERN PERCENT PERIOD
          PORTION POSITION POWER PRECISION RANK READS REAL REF RELEASE RESULT RETURN RETURNS
          SATURDAY SCOPE SEARCH START STATIC STREAM SUM SUNDAY SYSTEM THURSDAY TIME TIMESTAMP
          TRIGGER TUESDAY UPPER USER UUID VALUE VARIANT WEDNESDAY
          """);

  /** An open parenthesis, and what is expected inside it. */
  private static final class Group {
    final int opener;
    boolean inType;
    boolean inInterval;

    Group(int opener) {
      this.opener = opener;
    }
  }

  private final Deque<Group> groups = new ArrayDeque<>(List.of(new Group(EOF)));
  private final DialectTokens dialect;
  private final Deque<Token> upcoming = new ArrayDeque<>();
  private int previous = EOF;
  private int beforePrevious = EOF;

  /** Starts a token of the kind BEL, which no rule takes, at each operator that the lexer lacks. */
  private static final class Characters extends SimpleCharStream {
    private static final char BELL = 7;

    Characters(Reader text) {
      super(text, 1, 1);
      setTabSize(1);
    }

    @Override
    public char BeginToken() throws IOException {
      char first = super.BeginToken();
      return first == '~' || (first == '!' && skips('~')) || (first == '/' && skips('/'))
          ? BELL
          : first;
    }

    private boolean skips(char wanted) {
      try {
        if (readChar() == wanted) {
          return true;
        }
        backup(1);
        return false;
      } catch (IOException endOfText) {
        return false;
      }
    }
  }

  EverydayNames(Reader text, DialectTokens dialect) {
    super(new Characters(text));
    this.dialect = dialect;
  }

  private List<Token> readAll() {
    List<Token> tokens = new ArrayList<>();
    do {
      tokens.add(super.getNextToken());
      if (tokens.getLast().kind == BEL) {
        tokens.getLast().image = input_stream.GetImage();
      }
    } while (tokens.getLast().kind != EOF);
    return tokens;
  }

  @Override
  public Token getNextToken() {
    if (upcoming.isEmpty()) {
      upcoming.addAll(dialect.translate(new CatalogTokens().translate(readAll())));
    }
    Token token = upcoming.size() > 1 ? upcoming.removeFirst() : upcoming.getFirst();
    Token next = upcoming.getFirst();
    String word = token.image.toUpperCase(Locale.ROOT);
    if (token.kind == EOF) {
      return TokenRewriter.made(EOF, "", token);
    }
    // A token that the dialect has added may have the image of another.
    if (tokenImage[token.kind].equals('"' + word + '"')
        && (UNITS.contains(word)
            ? !isUnit(token, next)
            : OTHERS.contains(word) && !isKeyword(token, next))) {
      token.kind = IDENTIFIER;
    }
    follow(token.kind);
    return token;
  }

  private boolean isUnit(Token token, Token next) {
    Group group = groups.getFirst();
    // The parser has no function DAY, as it has YEAR, but takes any name for one.
    return (next.kind == LPAREN && token.kind != DAY)
        || group.inType
        || previous == TO
        || (group.inInterval && previous != DOT && !startsInterval(previous))
        || (previous == LPAREN
            && Set.of(EXTRACT, TIMESTAMPADD, TIMESTAMPDIFF).contains(group.opener));
  }

  private boolean isKeyword(Token token, Token next) {
    return next.kind == LPAREN
        || next.kind == QUOTED_STRING
        || next.kind == ZONE
        || (token.kind == TIMESTAMP && next.kind == WITH)
        || (token.kind == LOCAL && previous == WITH && next.kind == TIME)
        || groups.getFirst().inType;
  }

  private void follow(int kind) {
    Group group = groups.getFirst();
    if (kind == LPAREN) {
      groups.push(new Group(previous));
    } else if (kind == RPAREN && groups.size() > 1) {
      groups.pop();
    } else if (kind == AS) {
      group.inType = group.opener == CAST || group.opener == TRY_CAST;
    } else if (!startsInterval(previous) && previous != DOT && kind != DOT) {
      group.inInterval = kind == INTERVAL;
    }
    beforePrevious = previous;
    previous = kind;
  }

  /** Whether the interval's amount, and not yet its unit, comes after this token. */
  private boolean startsInterval(int kind) {
    return kind == INTERVAL || (beforePrevious == INTERVAL && (kind == MINUS || kind == PLUS));
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
