package dev.loadline.app.internal.postgres;

import dev.loadline.sql.internal.plan.SqlState;
import java.util.Optional;

/** A statement as a session sees it. Only a query goes on to the SQL engine. */
sealed interface SessionStatement {

  /** {@code offset} is where it begins in the client's text. */
  record Query(String sql, int offset) implements SessionStatement {}

  record Empty() implements SessionStatement {}

  record Begin() implements SessionStatement {}

  record End(boolean commits, boolean chains) implements SessionStatement {}

  record Savepoint(String name) implements SessionStatement {}

  /** Releases a savepoint, or rolls back to it. */
  record Return(String name, boolean releases) implements SessionStatement {}

  /** With no value, the setting gets its first. With no name either, all do. */
  record Assign(Optional<String> name, Optional<String> value, boolean isLocal, String tag)
      implements SessionStatement {}

  record Show(String name) implements SessionStatement {}

  record Declare(String cursor, Query query) implements SessionStatement {}

  record Fetch(String cursor, long rows, boolean onlyMoves) implements SessionStatement {}

  /** With no name, all of them. */
  record Close(Optional<String> cursor) implements SessionStatement {}

  record Deallocate(Optional<String> statement) implements SessionStatement {}

  record Discard() implements SessionStatement {}

  /** It asks for what always holds. */
  record Needless(String tag) implements SessionStatement {}

  static SessionStatement parse(SqlWords words) {
    Query whole = new Query(words.rest(), words.position());
    SessionStatement statement =
        switch (words.word()) {
          case "begin", "start" -> passing(words, new Begin());
          case "commit", "end" -> end(words, true);
          case "rollback", "abort" -> end(words, false);
          case "savepoint" -> new Savepoint(words.word());
          case "release" -> new Return(savepoint(words), true);
          case "set" -> assign(words);
          case "reset" ->
              new Assign(
                  words.take("all") ? Optional.empty() : Optional.of(setting(words)),
                  Optional.empty(),
                  false,
                  "RESET");
          case "show" -> new Show(setting(words));
          case "declare" -> declare(words);
          case "fetch" -> fetch(words, false);
          case "move" -> fetch(words, true);
          case "close" -> new Close(nameOrAll(words));
          case "deallocate" -> {
            words.take("prepare");
            yield new Deallocate(nameOrAll(words));
          }
          case "discard" ->
              words.take("all") ? new Discard() : passing(words, new Needless("DISCARD"));
          case "unlisten" -> passing(words, new Needless("UNLISTEN"));
          case "copy" ->
              throw Failures.of(
                  SqlState.FEATURE_NOT_SUPPORTED,
                  "There is no COPY. Rows come in through commands, such as loadline load, and go out with: loadline sql --output FILE");
          case "insert",
              "update",
              "delete",
              "merge",
              "truncate",
              "create",
              "alter",
              "drop",
              "grant",
              "revoke",
              "comment",
              "vacuum",
              "analyze",
              "lock",
              "call",
              "do" ->
              throw Failures.of(
                  SqlState.READ_ONLY_SQL_TRANSACTION,
                  "This connection only reads. Rows change through commands, such as loadline replace, and tables through the dataset file.");
          default -> whole;
        };
    if (!(statement instanceof Query || statement instanceof Declare)) {
      words.requireEnd();
    }
    return statement;
  }

  /** Passes over options that change nothing here. */
  private static SessionStatement passing(SqlWords words, SessionStatement statement) {
    while (words.hasMore()) {
      words.word();
    }
    return statement;
  }

  private static SessionStatement end(SqlWords words, boolean commits) {
    words.takeAny("work", "transaction");
    if (!commits && words.take("to")) {
      return new Return(savepoint(words), false);
    }
    return new End(commits, !words.take("and", "no", "chain") && words.take("and", "chain"));
  }

  private static String savepoint(SqlWords words) {
    words.take("savepoint");
    return words.word();
  }

  private static Optional<String> nameOrAll(SqlWords words) {
    return words.take("all") ? Optional.empty() : Optional.of(words.word());
  }

  private static String setting(SqlWords words) {
    return words.take("time", "zone")
        ? "TimeZone"
        : words.take("names")
            ? "client_encoding"
            : words.take("transaction", "isolation", "level")
                ? "transaction_isolation"
                : words.word();
  }

  private static SessionStatement assign(SqlWords words) {
    boolean isLocal = !words.take("session") && words.take("local");
    if (words.takeAny("transaction", "characteristics")) {
      return passing(words, new Needless("SET"));
    }
    String name = setting(words);
    words.takeAny("=", "to");
    if (words.take("default")) {
      return new Assign(Optional.of(name), Optional.empty(), isLocal, "SET");
    }
    StringBuilder value = new StringBuilder(words.word());
    while (words.hasMore()) {
      value.append(words.take(",") ? ", " : "").append(words.word());
    }
    return new Assign(Optional.of(name), Optional.of(value.toString()), isLocal, "SET");
  }

  private static SessionStatement declare(SqlWords words) {
    String name = words.word();
    words.takeAny("insensitive", "asensitive");
    words.take("no", "scroll");
    if (!words.take("cursor", "for") && !words.take("cursor", "without", "hold", "for")) {
      throw Failures.of(
          SqlState.FEATURE_NOT_SUPPORTED,
          "A cursor only goes forward, and ends with its transaction. Write: DECLARE name CURSOR FOR query");
    }
    return new Declare(name, new Query(words.rest(), words.position()));
  }

  private static SessionStatement fetch(SqlWords words, boolean onlyMoves) {
    words.takeAny("forward", "next");
    long rows =
        words.take("all")
            ? Long.MAX_VALUE
            : words.rest().matches("(?s)\\d{1,18}\\s.*") ? Long.parseLong(words.word()) : 1;
    words.takeAny("from", "in");
    return new Fetch(words.word(), rows, onlyMoves);
  }
}
