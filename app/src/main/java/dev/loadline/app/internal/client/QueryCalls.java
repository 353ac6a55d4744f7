package dev.loadline.app.internal.client;

import static dev.loadline.app.internal.client.NodeClient.encode;

import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.internal.json.JsonText;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls that read a node's rows, which throw as those of {@link NodeClient} do. {@code accepted} is
 * the media type that the node is asked for.
 *
 * @param asOf the point just before which the rows are read; null for the present
 */
public record QueryCalls(NodeClient client, @Nullable String asOf) {

  /**
   * Which rows of a table to read.
   *
   * @param where terms of {@code ScopeSyntax}
   */
  public record Selection(
      String table, List<String> where, OptionalLong limit, Freshness freshness) {}

  public QueryCalls(NodeClient client) {
    this(client, null);
  }

  public RowAnswer rows(Selection selection, String accepted) {
    return rows(selection, "rows?count=false", accepted, time -> {});
  }

  /** Runs a query. This, or reading its rows, may throw a {@link QueryFailedException}. */
  public RowAnswer sql(
      String statement,
      List<String> parameters,
      QueryLimits limits,
      Freshness freshness,
      String accepted) {
    String target =
        "/v1/sql?timeLimit="
            + WaitSyntax.format(limits.time())
            + "&maxRows="
            + limits.rows()
            + "&"
            + terms(freshness);
    try {
      HttpURLConnection connection =
          client.post(
              target,
              JsonText.object(
                  json -> {
                    json.writeStringField("sql", statement);
                    JsonText.optional(json, "parameters", parameters);
                  }),
              limits.time(),
              accepted);
      return RowAnswer.of(connection);
    } catch (IOException e) {
      throw client.lost(e, "Query again.");
    }
  }

  public long count(Selection selection) {
    try {
      return ReplyFields.parse(client.get(target(selection, "rows?count=true"))).number("count");
    } catch (IOException e) {
      throw client.lost(e, "Query again.");
    }
  }

  public List<String> columnsOf(String table) {
    return client.ask(
        "/v1/tables",
        answer -> {
          List<String> columns = new ArrayList<>();
          for (ReplyFields each : answer.list("tables")) {
            if (each.text("name").equals(table)) {
              each.list("columns").forEach(column -> column.find("name").ifPresent(columns::add));
            }
          }
          return columns;
        });
  }

  /** Without {@code to}, up to the present. */
  public RowAnswer diff(Selection rows, String from, @Nullable String to, String accepted) {
    String points = "from=" + encode(from) + (to == null ? "" : "&to=" + encode(to));
    return rows(rows, "diff?" + points, accepted, time -> {});
  }

  /** The command is an id or a position. */
  public RowAnswer dryRun(Selection rows, String command, String accepted) {
    return rows(rows, "diff?dryRun=" + encode(command), accepted, time -> {});
  }

  /** {@code trimmed} hears the time before which versions are missing, if there is one. */
  public RowAnswer trace(Selection rows, String accepted, Consumer<String> trimmed) {
    return rows(rows, "trace?", accepted, trimmed);
  }

  /**
   * {@code route} is the end of a table's route, with a question mark and any parameters of its
   * own.
   */
  private RowAnswer rows(
      Selection selection, String route, String accepted, Consumer<String> trimmed) {
    try {
      return RowAnswer.of(client.open(target(selection, route), accepted, trimmed));
    } catch (IOException e) {
      throw client.lost(e, "Query again.");
    }
  }

  private String target(Selection selection, String route) {
    StringJoiner target = new StringJoiner("&");
    target.add("/v1/tables/" + encode(selection.table()) + "/" + route);
    selection.where().forEach(term -> target.add("where=" + encode(term)));
    selection.limit().ifPresent(limit -> target.add("limit=" + limit));
    return target.add(terms(selection.freshness())).toString();
  }

  /** The node gives up before this client does, so that the user hears why. */
  private String terms(Freshness freshness) {
    Duration wait = Collections.min(List.of(client.timeout().dividedBy(2), Protocol.READ_PATIENCE));
    return "wait="
        + WaitSyntax.format(wait)
        + (asOf == null ? "" : "&asOf=" + encode(asOf))
        + switch (freshness) {
          case Freshness.Current ignored -> "";
          case Freshness.After after -> "&after=" + after.token();
          case Freshness.Stale ignored -> "&stale";
        };
  }
}
