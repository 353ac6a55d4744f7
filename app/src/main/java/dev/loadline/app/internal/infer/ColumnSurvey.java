package dev.loadline.app.internal.infer;

import dev.loadline.processor.internal.ingest.SourceParsers;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.text.AmbiguousValueException;
import dev.loadline.store.internal.text.CellParser;
import dev.loadline.store.internal.text.Spelling;
import dev.loadline.store.internal.type.BadValueException;
import dev.loadline.store.internal.value.CellWriter;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries each type on one column's cells, and drops it at the first that does not fit. */
final class ColumnSurvey {

  /** A type that fitted so many cells was probably meant, so its end is worth a comment. */
  private static final int CONVINCING_CELLS = 10;

  private static final int MOST_MARKERS = 5;

  /** A longer cell is prose. */
  private static final int LONGEST_NAME = 80;

  /** From here on a double skips whole numbers. */
  private static final double EXACT_WHOLE_NUMBERS = 0x1p53;

  private static final String WITH_MARKERS = "with nullMarkers: ";
  private static final Set<String> TRUTHS = Set.of("true", "false", "yes", "no");

  /** The type, and what a reader of the dataset file should know of it. */
  record Verdict(ColumnType type, String comment, boolean needsAnswer) {

    /** Whether it is text only until an option is set. */
    boolean mayBeAnotherType() {
      return needsAnswer || comment.startsWith(WITH_MARKERS);
    }
  }

  /** One type's attempt. {@link ColumnType#DOUBLE} stands for all numbers. */
  private static final class Trial {
    final ColumnType type;
    @Nullable CellParser parser;
    @Nullable String doubt;
    long fitted;

    Trial(ColumnType type) {
      this.type = type;
    }
  }

  private final String field;
  private final boolean declared;
  private final Set<Spelling> spellings = EnumSet.noneOf(Spelling.class);
  private final List<Trial> trials = new ArrayList<>();
  private final NumberShapes digits = new NumberShapes();
  private final Parsed parsed = new Parsed();
  private final Set<String> markers = new TreeSet<>();
  private String nearMiss = "";
  private boolean anyValue;
  private boolean onlyNo = true;
  private boolean anyClock;
  private boolean anyUnfit;
  private boolean anyProse;
  private boolean anyElement;
  private boolean onlyPathDates = true;
  private @Nullable LocalDate pathDate;

  /** {@code declared} says whether the files have a schema. */
  ColumnSurvey(String field, boolean declared) {
    this.field = field;
    this.declared = declared;
    List.of(
            ColumnType.BOOLEAN,
            ColumnType.DOUBLE,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.INSTANT,
            ColumnType.DOUBLE_ARRAY)
        .forEach(type -> trials.add(new Trial(type)));
  }

  String field() {
    return field;
  }

  void startFile(SourceParsers parsers, int place, @Nullable LocalDate dateInPath) {
    spellings.addAll(lastSpellings());
    pathDate = dateInPath;
    trials.forEach(trial -> trial.parser = parsers.parser(field, place, trial.type));
  }

  /**
   * Takes a cell that is not blank.
   *
   * @param declaredText whether its source tells text from numbers, and says that it is text
   */
  void text(String cell, boolean declaredText) {
    anyValue = true;
    anyProse |= cell.length() > LONGEST_NAME || cell.indexOf('\n') >= 0;
    if (trials.isEmpty()) {
      return;
    }
    onlyNo &= cell.equalsIgnoreCase("no");
    anyClock |= cell.indexOf(':') >= 0;
    char[] chars = cell.toCharArray();
    trials.removeIf(trial -> !survives(trial, cell, chars, declaredText));
  }

  /** Takes a value that its source has typed. */
  void value(Object value) {
    anyValue = true;
    onlyNo = false;
    onlyPathDates &= value.equals(pathDate);
    ColumnType type =
        switch (value) {
          case Boolean truth -> ColumnType.BOOLEAN;
          case Number number -> {
            digits.add(number);
            yield ColumnType.DOUBLE;
          }
          case LocalDate date -> ColumnType.DATE;
          case LocalDateTime time -> ColumnType.TIMESTAMP;
          case Instant instant -> ColumnType.INSTANT;
          case OffsetDateTime instant -> ColumnType.INSTANT;
          case double[] vector -> vector(Arrays.stream(vector));
          case List<?> vector ->
              vector(
                  vector.stream()
                      .filter(Number.class::isInstance)
                      .mapToDouble(element -> ((Number) element).doubleValue()));
          default -> ColumnType.STRING;
        };
    trials.removeIf(trial -> !trial.type.equals(type));
    trials.forEach(trial -> trial.fitted++);
    anyUnfit |= type.equals(ColumnType.DOUBLE_ARRAY) && trials.isEmpty();
  }

  /** Doubles would change a list of ids. */
  private ColumnType vector(DoubleStream elements) {
    elements.forEach(
        element -> {
          anyElement = true;
          anyUnfit |=
              Math.abs(element) >= EXACT_WHOLE_NUMBERS && Math.abs(element) <= Long.MAX_VALUE;
        });
    return ColumnType.DOUBLE_ARRAY;
  }

  /** Takes a cell that no column can hold. */
  void unfit() {
    anyUnfit = true;
  }

  boolean fitsNoColumn() {
    return anyUnfit
        || (verdict().type().equals(ColumnType.DOUBLE_ARRAY)
            && (!anyElement || ColumnNames.identifies(field)));
  }

  boolean isUndeclaredNumber() {
    return !declared
        && Set.of(ColumnType.Kind.LONG, ColumnType.Kind.DECIMAL, ColumnType.Kind.DOUBLE)
            .contains(verdict().type().kind());
  }

  boolean isFreeText() {
    return anyProse || ColumnNames.meaningOf(field) == ColumnNames.Meaning.FREE_TEXT;
  }

  /**
   * What its cells have shown that a later file may leave open. A decimal point alone needs no
   * saying.
   */
  Set<Spelling> settledSpellings(boolean doubtsPoint) {
    spellings.addAll(lastSpellings());
    Set<Spelling> settled = EnumSet.copyOf(spellings);
    settled.retainAll(
        switch (verdict().type().kind()) {
          case DATE, TIMESTAMP, INSTANT -> Set.of(Spelling.DAY_FIRST, Spelling.MONTH_FIRST);
          case LONG, DECIMAL, DOUBLE ->
              doubtsPoint || digits.anyComma()
                  ? Set.of(Spelling.POINT, Spelling.COMMA)
                  : Set.<Spelling>of();
          default -> Set.<Spelling>of();
        });
    return settled;
  }

  private List<Spelling> lastSpellings() {
    return trials.stream()
        .flatMap(trial -> Stream.ofNullable(trial.parser))
        .flatMap(parser -> Stream.ofNullable(parser.spelling()))
        .toList();
  }

  /** Whether each cell is the date in its file's path. */
  boolean repeatsPathDate() {
    return onlyPathDates && verdict().type().equals(ColumnType.DATE);
  }

  Verdict verdict() {
    if (!anyValue) {
      return new Verdict(ColumnType.STRING, "has no value in these files", false);
    }
    for (Trial trial : trials) {
      Optional<ColumnType> type = typeOf(trial);
      if (trial.doubt != null && !isDateWithClock(trial)) {
        String meant = trial.type.equals(ColumnType.DOUBLE) ? "a number type" : trial.type + "";
        return trial.type.equals(ColumnType.DOUBLE) && ColumnNames.identifies(field)
            ? kept("", false)
            : kept("%s. Then change string to %s".formatted(trial.doubt, meant), true);
      }
      if (type.isPresent() && !markers.isEmpty()) {
        return kept(
            WITH_MARKERS + Yaml.list(List.copyOf(markers)) + " it can be " + type.get(), false);
      }
      if (type.isPresent()) {
        return new Verdict(type.get(), "", false);
      }
      if (trial.type.equals(ColumnType.DOUBLE) && trial.fitted > 0) {
        return kept("digits that are no quantity, so kept as written", false);
      }
    }
    return kept(nearMiss, false);
  }

  private static Verdict kept(String comment, boolean needsAnswer) {
    return new Verdict(ColumnType.STRING, comment, needsAnswer);
  }

  private Optional<ColumnType> typeOf(Trial trial) {
    if (trial.fitted == 0 || isDateWithClock(trial)) {
      return Optional.empty();
    }
    return switch (trial.type.kind()) {
      case DOUBLE -> digits.type(field, declared);
      case BOOLEAN -> onlyNo ? Optional.empty() : Optional.of(trial.type);
      default -> Optional.of(trial.type);
    };
  }

  /** A date may be written with midnight, but the next file's times may be others. */
  private boolean isDateWithClock(Trial trial) {
    return anyClock && trial.type.equals(ColumnType.DATE);
  }

  private boolean survives(Trial trial, String cell, char[] chars, boolean declaredText) {
    try {
      if (fits(trial, cell, chars, declaredText)) {
        trial.fitted++;
        return true;
      }
    } catch (AmbiguousValueException e) {
      trial.doubt = trial.doubt == null ? e.getMessage() : trial.doubt;
      return true;
    } catch (BadValueException e) {
      // It may still stand for no value.
    }
    if (CellParser.isUsualNullMarker(cell) && markers.size() < MOST_MARKERS) {
      markers.add(cell);
      return true;
    }
    if (trial.fitted >= CONVINCING_CELLS) {
      nearMiss = "text because of " + Names.quote(cell);
    }
    return false;
  }

  private boolean fits(Trial trial, String cell, char[] chars, boolean declaredText) {
    return switch (trial.type.kind()) {
      case BOOLEAN -> !declaredText && TRUTHS.contains(cell.toLowerCase(Locale.ROOT));
      case DOUBLE -> !declaredText && parses(trial, chars) && digits.add(cell, parsed.number);
      // Digits alone are a number or a code, even where they could spell a date.
      case DATE, TIMESTAMP, INSTANT ->
          !cell.chars().allMatch(Character::isDigit) && parses(trial, chars);
      default -> false;
    };
  }

  private boolean parses(Trial trial, char[] chars) {
    Objects.requireNonNull(trial.parser).parse(chars, 0, chars.length, false, parsed);
    if (trial.type.equals(ColumnType.DATE)) {
      onlyPathDates &= pathDate != null && pathDate.toEpochDay() == parsed.integer;
    }
    return true;
  }

  /** Keeps the last number or epoch day. */
  private static final class Parsed implements CellWriter {

    double number;
    long integer;

    @Override
    public void real(double real) {
      number = real;
    }

    @Override
    public void integer(long whole) {
      integer = whole;
    }

    @Override
    public void value(@Nullable Object value) {}

    @Override
    public void text(char[] chars, int offset, int length) {}

    @Override
    public void time(long epochSecond, int nano) {}
  }
}
