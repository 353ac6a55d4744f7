package dev.loadline.connectors.internal.files;

import java.io.IOException;

/** A fault of a whole file. The message goes on from the file's name: "is cut short. ...". */
public final class BadContentException extends IOException {

  private static final long serialVersionUID = 1;

  public BadContentException(String rest) {
    super(rest);
  }

  public BadContentException(String rest, Throwable cause) {
    super(rest, cause);
  }
}
