package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.internal.value.Names;

/** A fault at a line of a file, from code that does not know the file's name. */
public class MalformedFileException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final long line;

  public MalformedFileException(long line, String message) {
    this(ErrorCode.SOURCE_FAILED, line, message);
  }

  public MalformedFileException(ErrorCode code, long line, String message) {
    super(message);
    this.code = code;
    this.line = line;
  }

  LoadException inFile(String name) {
    String message = Names.printable(name) + ":" + line + ": " + getMessage();
    return new LoadException(LoadError.of(code, message).inFile(name).atLine(line));
  }
}
