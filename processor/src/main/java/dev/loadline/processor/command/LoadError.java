package dev.loadline.processor.command;

import org.jspecify.annotations.Nullable;

/**
 * One error of an outcome. The message stands alone; the other parts are null where none apply.
 *
 * @param row a bad row as its file has it; for a source that is no text, its fields as JSON
 */
public record LoadError(
    ErrorCode code,
    String message,
    @Nullable String file,
    @Nullable Long line,
    @Nullable String column,
    @Nullable String value,
    @Nullable String row) {

  /** An error that keeps no row. */
  public LoadError(
      ErrorCode code,
      String message,
      @Nullable String file,
      @Nullable Long line,
      @Nullable String column,
      @Nullable String value) {
    this(code, message, file, line, column, value, null);
  }

  public static LoadError of(ErrorCode code, String message) {
    return new LoadError(code, message, null, null, null, null);
  }

  public LoadError inFile(String name) {
    return new LoadError(code, message, name, line, column, value, row);
  }

  public LoadError atLine(long number) {
    return new LoadError(code, message, file, number, column, value, row);
  }

  public LoadError inCell(String name, @Nullable String text) {
    return new LoadError(code, message, file, line, name, text, row);
  }

  public LoadError inRow(@Nullable String text) {
    return new LoadError(code, message, file, line, column, value, text);
  }

  public LoadError withMessage(String text) {
    return new LoadError(code, text, file, line, column, value, row);
  }
}
