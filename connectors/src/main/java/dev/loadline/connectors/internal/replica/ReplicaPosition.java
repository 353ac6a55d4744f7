package dev.loadline.connectors.internal.replica;

import dev.loadline.connectors.internal.jdbc.WriteConnection;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.projection.PublishedOperation;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One claim on a segment's row of {@code loadline_positions}. Each claim raises the row's number,
 * and a transaction commits only if it finds its own there, with the token that it left.
 *
 * <p>A frozen owner would keep its locks on rows. So each transaction first takes an advisory lock,
 * by which the next claim finds its session and ends it.
 */
final class ReplicaPosition {
  static final String TABLE = "loadline_positions";

  private static final String OF_SEGMENT = "dataset = ? AND projection = ? AND segment = ?";

  private final ReplicaOwner owner;
  private final int id;
  private final long claim;
  private final @Nullable OffsetDateTime commandTime;
  private @Nullable String token;

  private ReplicaPosition(
      ReplicaOwner owner,
      int id,
      long claim,
      @Nullable String token,
      @Nullable OffsetDateTime commandTime) {
    this.commandTime = commandTime;
    this.owner = owner;
    this.id = id;
    this.claim = claim;
    this.token = token;
  }

  static void createTable(WriteConnection writeConnection, ReplicaOwner owner) {
    writeConnection.run(
        """
        CREATE TABLE %s (
          id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
          dataset text NOT NULL, projection text NOT NULL, segment integer NOT NULL,
          claim bigint NOT NULL, token text, command text, time timestamptz,
          UNIQUE (dataset, projection, segment))"""
            .formatted(owner.table(TABLE)));
  }

  /** Has each segment start from the current rows again. */
  static void forgetAll(WriteConnection writeConnection, ReplicaOwner owner) {
    writeConnection.run(
        "UPDATE %s SET token = NULL, claim = claim + 1 WHERE dataset = ? AND projection = ?"
            .formatted(owner.table(TABLE)),
        owner.dataset(),
        owner.projection());
  }

  /** Ends any open transaction of the segment's earlier owners. */
  static void evict(WriteConnection writeConnection, ReplicaOwner owner, int segment) {
    writeConnection.run(
        """
        SELECT pg_terminate_backend(held.pid) FROM pg_locks held, %s kept
        WHERE held.locktype = 'advisory' AND held.objsubid = 2
          AND held.classid = kept.tableoid AND held.objid = kept.id::oid
          AND held.database = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND %s"""
            .formatted(owner.table(TABLE), OF_SEGMENT),
        owner.dataset(),
        owner.projection(),
        segment);
  }

  /** Fences every earlier owner of the segment, and commits. */
  static ReplicaPosition claim(WriteConnection writeConnection, ReplicaOwner owner, int segment) {
    ReplicaPosition position =
        writeConnection
            .query(
                """
                INSERT INTO %s AS kept (dataset, projection, segment, claim) VALUES (?, ?, ?, 1)
                ON CONFLICT (dataset, projection, segment) DO UPDATE SET claim = kept.claim + 1
                RETURNING id, claim, token, CASE WHEN command IS NOT NULL THEN time END"""
                    .formatted(owner.table(TABLE)),
                row ->
                    new ReplicaPosition(
                        owner,
                        row.getInt(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getObject(4, OffsetDateTime.class)),
                owner.dataset(),
                owner.projection(),
                segment)
            .getFirst();
    writeConnection.commit();
    return position;
  }

  /** Of the last operation that the database holds. */
  Optional<ChangeToken> token() {
    return Optional.ofNullable(token).map(ChangeToken::parse);
  }

  /** When that operation began, as of the claim and to the microsecond. Empty for a restatement. */
  Optional<Instant> commandTime() {
    return Optional.ofNullable(commandTime).map(OffsetDateTime::toInstant);
  }

  /** Stores a token that no claim can go on from, so that the next starts from the current rows. */
  void disown(WriteConnection writeConnection) {
    String unreachable = new ChangeToken(token().orElseThrow().resets() + 1, 0).toString();
    writeConnection.run(
        "UPDATE %s SET token = ?, command = NULL WHERE id = ? AND claim = ?"
            .formatted(owner.table(TABLE)),
        unreachable,
        id,
        claim);
    writeConnection.commit();
  }

  void begin(WriteConnection writeConnection) {
    String lock =
        "SELECT pg_advisory_xact_lock(tableoid::int, id) FROM %s WHERE id = ? AND claim = ?"
            .formatted(owner.table(TABLE));
    requireHeld(writeConnection.query(lock, row -> true, id, claim).size());
  }

  void commit(WriteConnection writeConnection, PublishedOperation operation) {
    Outcome outcome = operation.outcome();
    requireHeld(
        writeConnection.run(
            """
            UPDATE %s SET token = ?, command = ?, time = ?::timestamptz
            WHERE id = ? AND claim = ? AND token IS NOT DISTINCT FROM ?::text"""
                .formatted(owner.table(TABLE)),
            operation.token().toString(),
            outcome == null ? null : ReplicaColumn.escaped(outcome.id()),
            operation.time().toString(),
            id,
            claim,
            token));
    writeConnection.commit();
    token = operation.token().toString();
  }

  private static void requireHeld(int rows) {
    if (rows != 1) {
      throw new ReplicaException(
          "The replica's position was taken by another node, or changed in the database. Nothing was written. The next claim goes on from there.");
    }
  }
}
