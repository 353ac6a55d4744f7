package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.postgres.SessionStatement.Assign;
import dev.loadline.app.internal.postgres.SessionStatement.Begin;
import dev.loadline.app.internal.postgres.SessionStatement.Close;
import dev.loadline.app.internal.postgres.SessionStatement.Deallocate;
import dev.loadline.app.internal.postgres.SessionStatement.Declare;
import dev.loadline.app.internal.postgres.SessionStatement.Discard;
import dev.loadline.app.internal.postgres.SessionStatement.Empty;
import dev.loadline.app.internal.postgres.SessionStatement.End;
import dev.loadline.app.internal.postgres.SessionStatement.Fetch;
import dev.loadline.app.internal.postgres.SessionStatement.Needless;
import dev.loadline.app.internal.postgres.SessionStatement.Query;
import dev.loadline.app.internal.postgres.SessionStatement.Return;
import dev.loadline.app.internal.postgres.SessionStatement.Savepoint;
import dev.loadline.app.internal.postgres.SessionStatement.Show;
import dev.loadline.app.internal.query.QueryService;
import dev.loadline.app.internal.query.QueryText;
import dev.loadline.sql.internal.catalog.ValueType;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.sql.internal.query.PreparedQuery;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A session's statements, portals and transaction, and the running of them. */
final class StatementRunner implements AutoCloseable {

  private static final int MOST_STATEMENTS = 1000;
  private static final int MOST_PORTALS = 64;

  /** Of the texts and the values that a session keeps. */
  private static final int MOST_KEPT_BYTES = 16 << 20;

  private final QueryService queries;
  private final ClientConnection client;
  private final SessionSettings settings;
  private final SessionTransaction transaction;
  private final NamedObjects<ParsedStatement> statements =
      new NamedObjects<>(
          "prepared statement",
          MOST_STATEMENTS,
          MOST_KEPT_BYTES,
          SqlState.DUPLICATE_PREPARED_STATEMENT,
          SqlState.INVALID_SQL_STATEMENT_NAME,
          statement -> {});
  private final NamedObjects<Portal> portals =
      new NamedObjects<>(
          "cursor",
          MOST_PORTALS,
          MOST_KEPT_BYTES,
          SqlState.DUPLICATE_CURSOR,
          SqlState.INVALID_CURSOR_NAME,
          Portal::close);

  /** Where the query last planned or run begins in its client's text. */
  private int offset;

  private String text = "";

  StatementRunner(Node node, ClientConnection client, SessionSettings settings) {
    queries = node.queries();
    this.client = client;
    this.settings = settings;
    transaction = new SessionTransaction(node.reads(), settings);
  }

  NamedObjects<ParsedStatement> statements() {
    return statements;
  }

  NamedObjects<Portal> portals() {
    return portals;
  }

  SessionTransaction transaction() {
    return transaction;
  }

  /** Checks a statement. A type of 0, or a missing one, is left to the query. */
  ParsedStatement parse(String whole, SessionStatement statement, int[] types) {
    requireUsable(statement);
    Query query =
        statement instanceof Declare declare
            ? declare.query()
            : statement instanceof Query own ? own : null;
    if (query == null) {
      return new ParsedStatement(whole, statement, Map.of(), types, null);
    }
    Map<Integer, ColumnType> declared = ParameterDecoder.declared(types);
    PreparedQuery plan =
        working(
            whole,
            query,
            SqlState.SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION,
            () -> queries.check(client, settings.limits(), new QueryText(query.sql(), declared)));
    int[] all =
        IntStream.range(0, plan.parameters().size())
            .map(
                i ->
                    i < types.length && ParameterDecoder.isKnown(types[i])
                        ? types[i]
                        : plan.parameters().get(i).oid())
            .toArray();
    return new ParsedStatement(whole, statement, declared, all, ResultColumns.of(plan));
  }

  /** Empty for a statement that gives no rows. */
  Optional<ResultColumns> columnsOf(ParsedStatement parsed) {
    return Optional.ofNullable(
        switch (parsed.statement()) {
          case Query query -> parsed.columns();
          case Show(String name) ->
              new ResultColumns(List.of(name), List.of(ValueType.of(ColumnType.STRING)));
          case Fetch fetch when !fetch.onlyMoves() -> portals.get(fetch.cursor()).parsed.columns();
          default -> null;
        });
  }

  /** Sends up to so many rows, and then the statement's tag, or that there are more. */
  void execute(Portal portal, long most, boolean moreMayFollow) {
    SessionStatement statement = portal.parsed.statement();
    requireUsable(statement);
    if (statement instanceof Empty) {
      client.out.signal(BackendMessages.EMPTY_QUERY);
    } else if (statement instanceof Query query) {
      long rows = advance(portal, query, most, moreMayFollow, Optional.of(portal));
      if (portal.isDone()) {
        client.out.complete("SELECT " + rows);
      } else {
        client.out.signal(BackendMessages.PORTAL_SUSPENDED);
      }
    } else {
      client.out.complete(perform(portal));
    }
  }

  /** Ends the transaction around what the client has sent, unless BEGIN has opened one. */
  void sync(boolean succeeded) {
    if (!transaction.isExplicit()) {
      end(succeeded);
    }
  }

  /** In characters of the client's text, from 1. It is 0 for a failure that has none. */
  int positionOf(StatementException failure) {
    return failure
        .position()
        .map(
            place -> {
              int at = offset;
              for (int line = 1; line < place.line() && at < text.length(); at++) {
                line +=
                    text.charAt(at) == '\n'
                            || (text.charAt(at) == '\r' && !text.startsWith("\n", at + 1))
                        ? 1
                        : 0;
              }
              return text.codePointCount(0, Math.clamp(at + place.column() - 1L, 0, text.length()))
                  + 1;
            })
        .orElse(0);
  }

  @Override
  public void close() {
    end(false);
  }

  private String perform(Portal portal) {
    return switch (portal.parsed.statement()) {
      case Begin() -> {
        transaction.begin();
        yield "BEGIN";
      }
      case End(boolean asksToCommit, boolean chains) -> {
        boolean commits = asksToCommit && !transaction.hasFailed();
        end(commits);
        if (chains) {
          transaction.begin();
        }
        yield commits ? "COMMIT" : "ROLLBACK";
      }
      case Savepoint(String name) -> {
        transaction.savepoint(name);
        yield "SAVEPOINT";
      }
      case Return(String name, boolean releases) -> {
        transaction.returnTo(name, releases);
        yield releases ? "RELEASE" : "ROLLBACK";
      }
      case Assign(var name, var value, boolean isLocal, String tag) -> {
        value.ifPresentOrElse(
            given -> settings.set(name.orElseThrow(), given), () -> settings.reset(name));
        name.filter(own -> isLocal).ifPresent(transaction::keepLocal);
        yield tag;
      }
      case Show(String name) -> {
        Batch value =
            Batch.of(
                new Vector[] {Vector.constant(ColumnType.STRING, settings.get(name), 1)}, null);
        new DataRows(client, columnsOf(portal.parsed).orElseThrow(), portal::isBinary)
            .rows(value, 0, 1);
        yield "SHOW";
      }
      case Declare(String name, Query query) -> {
        transaction.requireExplicit("A cursor");
        ParsedStatement own = portal.parsed;
        Portal cursor =
            new Portal(
                new ParsedStatement(
                    own.text(), query, own.declared(), own.parameterTypes(), own.columns()),
                portal.values,
                new int[0]);
        portals.add(name, cursor, own.text().length());
        advance(cursor, query, 0, true, Optional.empty());
        yield "DECLARE CURSOR";
      }
      case Fetch(String name, long rows, boolean onlyMoves) -> {
        Portal cursor = portals.get(name);
        if (!(cursor.parsed.statement() instanceof Query query)) {
          throw Failures.of(
              SqlState.INVALID_CURSOR_NAME, "%s is no query's cursor.", Names.quote(name));
        }
        yield (onlyMoves ? "MOVE " : "FETCH ")
            + advance(
                cursor, query, rows, true, onlyMoves ? Optional.empty() : Optional.of(portal));
      }
      case Close(var name) -> {
        portals.drop(name);
        yield "CLOSE CURSOR";
      }
      case Deallocate(var name) -> {
        statements.drop(name);
        yield name.isPresent() ? "DEALLOCATE" : "DEALLOCATE ALL";
      }
      case Discard() -> {
        portals.drop(Optional.empty());
        statements.drop(Optional.empty());
        settings.reset(Optional.empty());
        yield "DISCARD ALL";
      }
      case Needless(String tag) -> tag;
      default -> throw new IllegalStateException();
    };
  }

  /** The rows go out in the formats of {@code asker}, or nowhere. */
  private long advance(
      Portal portal, Query query, long most, boolean moreMayFollow, Optional<Portal> asker) {
    if (portal.isDone()) {
      return 0;
    }
    ParsedStatement parsed = portal.parsed;
    Portal.Sink sink =
        asker
            .<Portal.Sink>map(
                own ->
                    new DataRows(client, Objects.requireNonNull(parsed.columns()), own::isBinary))
            .orElse((batch, from, to) -> {});
    return working(
        parsed.text(),
        query,
        SqlState.DATA_EXCEPTION,
        () -> {
          try (QueryService.Turn turn = queries.admit(client, settings.limits())) {
            return portal.advance(
                turn,
                () ->
                    turn.open(
                        turn.prepare(new QueryText(query.sql(), parsed.declared()))
                            .bind(portal.values),
                        transaction.reading(moreMayFollow)),
                most,
                sink);
          } catch (RuntimeException | Error e) {
            portal.spoil();
            throw e;
          }
        });
  }

  /** What a cancel may interrupt. */
  private <T> T working(String whole, Query query, SqlState otherwise, Supplier<T> work) {
    text = whole;
    offset = query.offset();
    try (var unused = client.work()) {
      return work.get();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (client.isCancelled()) {
        throw Failures.of(SqlState.QUERY_CANCELED, "The query was cancelled.");
      }
      throw e instanceof ClientConnection.Broken broken ? broken : Failures.of(e, otherwise);
    }
  }

  private void requireUsable(SessionStatement statement) {
    if (transaction.hasFailed()
        && !(statement instanceof End
            || statement instanceof Empty
            || (statement instanceof Return back && !back.releases()))) {
      throw Failures.of(
          SqlState.IN_FAILED_SQL_TRANSACTION,
          "A statement of this transaction has failed. Send ROLLBACK first.");
    }
  }

  private void end(boolean commits) {
    portals.drop(Optional.empty());
    transaction.end(commits);
  }
}
