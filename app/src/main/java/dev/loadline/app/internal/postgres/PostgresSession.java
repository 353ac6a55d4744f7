package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the messages of a client that has signed in, until it leaves. */
final class PostgresSession {

  private static final int MOST_MESSAGE_BYTES = 4 << 20;
  private static final int[] NONE = {};

  private final ClientConnection client;
  private final BackendMessages out;
  private final SessionSettings settings;
  private final StatementRunner runner;

  /** After an error, the extended protocol skips all up to the next Sync. */
  private boolean hasFailed;

  PostgresSession(ClientConnection client, SessionSettings settings, StatementRunner runner) {
    this.client = client;
    this.settings = settings;
    this.runner = runner;
    out = client.out;
  }

  /** What ends the session is a {@link StatementException}. */
  void run() {
    out.authentication(0, "");
    settings.report(out);
    out.begin('K').int64(client.cancelKey()).end();
    ready();
    for (FrontendMessage message = next(); message.type != 'X'; message = next()) {
      switch (message.type) {
        case 'S' -> ready();
        case 'H' -> client.flush();
        case 'Q', 'P', 'B', 'D', 'E', 'C' -> answer(message);
        default ->
            throw Failures.of(
                SqlState.PROTOCOL_VIOLATION,
                "A message of the type %s has no place here.",
                Names.quote(String.valueOf(message.type)));
      }
    }
  }

  private FrontendMessage next() {
    Duration patience = runner.transaction().isOpen() ? settings.idleLimit() : Duration.ZERO;
    return client
        .read(MOST_MESSAGE_BYTES, patience)
        .orElseThrow(
            () ->
                Failures.of(
                    SqlState.IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                    "The transaction was idle for %s, and has been ended with its connection, since it kept old rows on disk. Connect again.",
                    WaitSyntax.format(patience)));
  }

  private void answer(FrontendMessage message) {
    if (hasFailed) {
      return;
    }
    client.setAnswering(true);
    try {
      switch (message.type) {
        case 'Q' -> simpleQuery(message);
        case 'P' -> parse(message);
        case 'B' -> bind(message);
        case 'D' -> describe(message);
        case 'E' -> execute(message);
        default -> close(message);
      }
      client.flushIfFull();
    } catch (StatementException e) {
      out.error("ERROR", e, runner.positionOf(e));
      runner.transaction().fail();
      hasFailed = true;
      client.flush();
    }
    if (message.type == 'Q') {
      ready();
    }
  }

  private void ready() {
    runner.sync(!hasFailed);
    hasFailed = false;
    client.setAnswering(false);
    out.ready(runner.transaction().status());
    client.flush();
  }

  private void simpleQuery(FrontendMessage message) {
    String text = message.text();
    message.end();
    Optional<SqlWords> next = SqlWords.next(text, 0);
    if (next.isEmpty()) {
      out.signal(BackendMessages.EMPTY_QUERY);
    }
    while (next.isPresent()) {
      SqlWords words = next.get();
      next = SqlWords.next(text, words.end());
      try (Portal portal =
          new Portal(runner.parse(text, SessionStatement.parse(words), NONE), List.of(), NONE)) {
        runner
            .columnsOf(portal.parsed)
            .ifPresent(columns -> out.columns(columns, portal::isBinary));
        runner.execute(portal, Long.MAX_VALUE, next.isPresent());
      }
      client.flushIfFull();
    }
  }

  private void parse(FrontendMessage message) {
    String name = message.text();
    String text = message.text();
    int[] types = message.list(message::int32);
    message.end();
    if (name.isEmpty()) {
      runner.statements().remove(name);
    }
    Optional<SqlWords> words = SqlWords.next(text, 0);
    if (words.flatMap(first -> SqlWords.next(text, first.end())).isPresent()) {
      throw Failures.of(SqlState.SYNTAX_ERROR, "Prepare one statement at a time.");
    }
    SessionStatement statement =
        words.map(SessionStatement::parse).orElseGet(SessionStatement.Empty::new);
    runner.statements().add(name, runner.parse(text, statement, types), message.size());
    out.signal(BackendMessages.PARSE_COMPLETE);
  }

  private void bind(FrontendMessage message) {
    String name = message.text();
    ParsedStatement parsed = runner.statements().get(message.text());
    int[] types = parsed.parameterTypes();
    int[] formats = formats(message, types.length);
    int count = message.int16();
    if (count != types.length) {
      throw Failures.of(
          SqlState.PROTOCOL_VIOLATION,
          "The statement takes %s parameters, but got %s.",
          types.length,
          count);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      byte[] value = message.value();
      values.add(
          value == null
              ? null
              : ParameterDecoder.decode(value, types[i], Portal.isBinary(formats, i)));
    }
    int[] resultFormats =
        formats(message, runner.columnsOf(parsed).map(columns -> columns.names().size()).orElse(0));
    message.end();
    runner.portals().add(name, new Portal(parsed, values, resultFormats), message.size());
    out.signal(BackendMessages.BIND_COMPLETE);
  }

  private static int[] formats(FrontendMessage message, int values) {
    int[] formats = message.list(message::int16);
    if ((formats.length > 1 && formats.length != values)
        || Arrays.stream(formats).anyMatch(format -> format > 1)) {
      throw Failures.of(
          SqlState.PROTOCOL_VIOLATION,
          "A format is 0 or 1. Give none, one, or one for each of the %s values.",
          values);
    }
    return formats;
  }

  private void describe(FrontendMessage message) {
    boolean isStatement = isAboutAStatement(message);
    String name = message.text();
    message.end();
    Portal portal =
        isStatement
            ? new Portal(runner.statements().get(name), List.of(), NONE)
            : runner.portals().get(name);
    if (isStatement) {
      out.parameters(portal.parsed.parameterTypes());
    }
    runner
        .columnsOf(portal.parsed)
        .ifPresentOrElse(
            columns -> out.columns(columns, portal::isBinary),
            () -> out.signal(BackendMessages.NO_DATA));
  }

  private void execute(FrontendMessage message) {
    Portal portal = runner.portals().get(message.text());
    int most = message.int32();
    message.end();
    runner.execute(portal, most > 0 ? most : Long.MAX_VALUE, false);
  }

  private void close(FrontendMessage message) {
    (isAboutAStatement(message) ? runner.statements() : runner.portals()).remove(message.text());
    message.end();
    out.signal(BackendMessages.CLOSE_COMPLETE);
  }

  private static boolean isAboutAStatement(FrontendMessage message) {
    int kind = message.int8();
    if (kind != 'S' && kind != 'P') {
      throw Failures.of(
          SqlState.PROTOCOL_VIOLATION, "The message is about a statement, S, or a portal, P.");
    }
    return kind == 'S';
  }
}
