package dev.loadline.connectors.internal.csv;

import static dev.loadline.connectors.internal.csv.CsvSyntax.shown;

import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a file's delimiter and header from its start, where the options leave them open. */
final class DialectSniffer {

  private static final int LEAST_CHARS = 16 * 1024;
  private static final int MOST_CHARS = 1024 * 1024;
  private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');
  private static final Pattern SEP_LINE =
      Pattern.compile("(?i)\"?sep=([\\p{Punct}\\t &&[^\"]])\"?\\1*(?=[\\r\\n]|\\z)");

  private final CsvOptions options;
  private final HeaderSearch search;
  private final StringBuilder start = new StringBuilder();
  private boolean whole;

  private DialectSniffer(CsvOptions options, Collection<String> asked) {
    this.options = options;
    search =
        new HeaderSearch(asked, options.skipRows() == null, options.header(), options.columns());
  }

  /** {@code asked} has the names that the topic takes, if they are known. */
  static CsvLayout layoutOf(Reader text, CsvOptions options, Collection<String> asked)
      throws IOException {
    DialectSniffer sniffer = new DialectSniffer(options, asked);
    sniffer.readStart(text);
    return sniffer.layout();
  }

  private void readStart(Reader text) throws IOException {
    char[] piece = new char[LEAST_CHARS];
    long linesLeft = CsvSample.MOST_ROWS + (options.skipRows() == null ? 0L : options.skipRows());
    while (!whole && start.length() < (linesLeft > 0 ? MOST_CHARS : LEAST_CHARS)) {
      int count = text.read(piece);
      whole = count < 0;
      start.append(piece, 0, Math.max(count, 0));
      for (int i = 0; i < count; i++) {
        linesLeft -= piece[i] == '\n' ? 1 : 0;
      }
    }
  }

  private CsvLayout layout() {
    String text = start.toString();
    Matcher sep = SEP_LINE.matcher(text);
    boolean hasSep = sep.lookingAt();
    long firstLine =
        1L + Math.max(hasSep ? 1 : 0, options.skipRows() == null ? 0 : options.skipRows());
    List<Character> delimiters = USUAL_DELIMITERS;
    if (options.delimiter() != null) {
      delimiters = List.of(options.delimiter());
    } else if (hasSep) {
      delimiters = List.of(sep.group(1).charAt(0));
    }
    List<TableGuess> guesses = new ArrayList<>();
    for (char delimiter : delimiters) {
      CsvSample sample = CsvSample.of(text, whole, options.syntax(delimiter), firstLine);
      if (sample.rows().isEmpty()) {
        return new CsvLayout(options.syntax(delimiter), firstLine, 0, options.columns(), List.of());
      }
      guesses.add(search.guess(sample));
    }
    TableGuess best = best(guesses);
    List<String> assumed = search.check(best);
    if (options.header()) {
      checkSigns(best);
    }
    int spare = best.cellsInARow() - best.header().cells().size();
    return new CsvLayout(
        options.syntax(best.delimiter()),
        best.header().line(),
        spare,
        best.header().cells(),
        notes(best, assumed));
  }

  /** A file of one column counts as comma-separated, so that its rows with commas are bad rows. */
  private static TableGuess best(List<TableGuess> guesses) {
    TableGuess best = guesses.stream().max(TableGuess.BY_FIT).orElseThrow();
    TableGuess first = guesses.getFirst();
    if (!best.splits() && first.known() == best.known()) {
      return first;
    }
    for (TableGuess other : guesses) {
      if (other.delimiter() != best.delimiter()
          && best.splits()
          && best.fittingShare() > 0
          && TableGuess.BY_FIT.compare(other, best) == 0) {
        throw HeaderSearch.badHeader(
            best.header(),
            "The delimiter could be %s or %s. Set delimiter."
                .formatted(shown(best.delimiter()), shown(other.delimiter())));
      }
    }
    return best;
  }

  /** Names the option, if another delimiter or quote would give the names that are asked for. */
  private void checkSigns(TableGuess guess) {
    if (guess.known() > 0 || guess.header().cells().isEmpty() || !options.columns().isEmpty()) {
      return;
    }
    String first = guess.header().cells().getFirst();
    if (first.matches("'.+'") && search.asked.contains(Names.squeeze(first.replace("'", "")))) {
      throw HeaderSearch.badHeader(
          guess.header(), "The header's names are in single quotes. Set quote: \"'\".");
    }
    int[] signs = first.chars().filter(c -> !Character.isLetterOrDigit(c)).distinct().toArray();
    for (int i = 0; i < signs.length && !guess.splits(); i++) {
      List<String> names = List.of(first.split(Pattern.quote(Character.toString(signs[i])), -1));
      if (TableGuess.countKnown(names, search.asked) > 1) {
        throw HeaderSearch.badHeader(
            guess.header(),
            signs[i] == guess.delimiter()
                ? "The whole header is in one pair of quotes. Export the file with a cell for each column."
                : "The header has no %s, but it has %s. Set delimiter to that."
                    .formatted(shown(guess.delimiter()), shown(signs[i])));
      }
    }
  }

  private List<String> notes(TableGuess guess, List<String> assumed) {
    List<String> notes = new ArrayList<>();
    if (options.delimiter() == null && guess.delimiter() != ',') {
      notes.add("Read with the delimiter " + shown(guess.delimiter()) + ".");
    }
    notes.addAll(assumed);
    if (guess.cellsInARow() > guess.header().cells().size()) {
      notes.add("Ignored the empty cells at the end of each row.");
    }
    return notes;
  }
}
