package dev.loadline.connectors.client;

/**
 * A command's outcome did not come. That is no failure: the command may have run, or may yet. One
 * with an id is safe to send again.
 */
public final class NoOutcomeException extends RuntimeException {

  private static final long serialVersionUID = 1;

  NoOutcomeException(String why, Throwable cause) {
    super(why + " The command may still run. One with an id is safe to send again.", cause);
  }
}
