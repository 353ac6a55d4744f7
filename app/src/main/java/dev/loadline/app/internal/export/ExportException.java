package dev.loadline.app.internal.export;

/** The kind of file cannot hold the result. */
public final class ExportException extends RuntimeException {

  private static final long serialVersionUID = 1;

  ExportException(String message) {
    super(message);
  }
}
