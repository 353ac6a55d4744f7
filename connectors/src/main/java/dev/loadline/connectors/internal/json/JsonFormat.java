package dev.loadline.connectors.internal.json;

import dev.loadline.connectors.internal.files.BadContentException;
import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.connectors.internal.files.FileText;
import dev.loadline.connectors.internal.files.WrongHeaderException;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.LookAhead;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * JSON objects, one after another or in arrays.
 *
 * @param recordsPath where the array of records is, within a wrapping object
 * @param absentAsNull whether a record that lacks a field has a null there
 */
public record JsonFormat(
    Optional<String> recordsPath, boolean absentAsNull, Charset encoding, TextFormat format)
    implements FileFormat {

  /**
   * How a file is to be read.
   *
   * @param isGuess whether it rests on the file's first records alone
   */
  private record Plan(boolean byLines, FieldSurvey survey, boolean isGuess) {}

  @Override
  public Content read(FileInput input, Function<Header, Records> open) throws IOException {
    JsonFile file = new JsonFile(input, encoding, recordsPath);
    Plan plan = plan(file, input.mayGuessHeader());
    if (plan.isGuess() && plan.survey().lacksAllAsked()) {
      plan = plan(file, false);
    }
    Optional<String> wrapped = plan.survey().wrappedRecords();
    if (wrapped.isPresent()) {
      String path = recordsPath.map(outer -> outer + ".").orElse("") + wrapped.get();
      throw new BadContentException(
          "has its records inside an object. To read them, set records: %s."
              .formatted(Names.quote(path)));
    }
    List<String> header = plan.survey().fields().names();
    try {
      return read(file, plan, open);
    } catch (LoadException e) {
      // A column that the header lacks, or a bad row, may be the fault of the guess.
      if (plan.isGuess() && !plan(file, false).survey().fields().names().equals(header)) {
        throw new WrongHeaderException();
      }
      throw e;
    }
  }

  @Override
  public FileFormat withEncoding(Charset other) {
    return new JsonFormat(recordsPath, absentAsNull, other, format);
  }

  private Content read(JsonFile file, Plan plan, Function<Header, Records> open)
      throws IOException {
    JsonFields fields = plan.survey().fields();
    LookAhead again =
        into -> {
          try (FileText text = file.peek()) {
            deliver(file, text, plan, false, into);
          }
        };
    Records records = open.apply(Header.of(fields.names()).withFormat(format).withLookAhead(again));
    try (FileText text = FileText.open(file.input(), encoding)) {
      text.note().ifPresent(records::note);
      return new Content(records, deliver(file, text, plan, plan.isGuess(), records));
    }
  }

  private long deliver(JsonFile file, FileText text, Plan plan, boolean mayGuess, Records records)
      throws IOException {
    FieldSelection taken = FieldSelection.of(plan.survey().fields(), records, absentAsNull);
    return new JsonPass(file, text, plan.byLines(), mayGuess, plan.survey(), taken)
        .readInto(records);
  }

  private static Plan plan(JsonFile file, boolean mayGuess) throws IOException {
    try {
      return plan(file, mayGuess, true);
    } catch (LineLayout.NotLines e) {
      return plan(file, mayGuess, false);
    }
  }

  private static Plan plan(JsonFile file, boolean mayGuess, boolean mayBeLines) throws IOException {
    FieldSurvey survey = new FieldSurvey(file.input().askedFields());
    try (FileText text = file.peek()) {
      boolean byLines = mayBeLines && file.beginsLikeLines(text);
      JsonPass pass = new JsonPass(file, text, byLines, false, survey, FieldSelection.NOTHING);
      return new Plan(byLines, survey, !pass.survey(mayGuess ? 1 : Long.MAX_VALUE));
    }
  }
}
