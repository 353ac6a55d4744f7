package dev.loadline.connectors.internal.replica;

/** Ends a claim of the replica. The next one goes on from the position in the database. */
final class ReplicaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ReplicaException(String message) {
    super(message);
  }
}
