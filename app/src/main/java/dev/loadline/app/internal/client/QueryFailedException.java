package dev.loadline.app.internal.client;

/** A sound query passed a limit, or failed on the rows that it met. */
public final class QueryFailedException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final String reason;

  QueryFailedException(String reason, long rowsRead) {
    super(rowsRead == 0 ? reason : reason + "\nThe rows so far are not the whole result.");
    this.reason = reason;
  }

  /** The same failure, with another account of what became of the rows. */
  public QueryFailedException followedBy(String state) {
    return new QueryFailedException(reason + "\n" + state, 0);
  }
}
