package dev.loadline.app.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.history.HistoryPage;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Calls one node. Each call may throw {@link RefusedException} or {@link NoAnswerException}. */
public final class NodeClient {

  /** On top of a wait for outcomes: the node first waits for Kafka to take the commands. */
  private static final Duration SEND_ALLOWANCE = Duration.ofSeconds(35);

  private final Endpoint endpoint;
  private final Duration timeout;

  private NodeClient(Endpoint endpoint, Duration timeout) {
    this.endpoint = endpoint;
    this.timeout = timeout;
  }

  /** For whichever node has the address. The timeout holds for each answer. */
  public static NodeClient at(URI url, Credentials credentials, Duration timeout) {
    return new NodeClient(new Endpoint(url, null, credentials), timeout);
  }

  /** For the node that the file names, and no other. */
  public static NodeClient of(NodeFile node, Credentials credentials, Duration timeout) {
    var shown = new Credentials(node.token().or(credentials::token), credentials.trust());
    return new NodeClient(new Endpoint(node.url(), node.id(), shown), timeout);
  }

  public static boolean answers(NodeFile node, Credentials credentials) {
    return new Endpoint(node.url(), node.id(), credentials).isThere();
  }

  public URI url() {
    return endpoint.url();
  }

  /** Sends a batch of one-line commands, and passes on a reply for each, in their order. */
  public void send(List<byte[]> commands, Consumer<Reply> replies) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (byte[] command : commands) {
      body.writeBytes(command);
      body.write('\n');
    }
    String target = "/v1/batches?wait=" + WaitSyntax.format(timeout);
    try (InputStream answer =
        endpoint
            .post(target, "application/x-ndjson", body.toByteArray(), timeout.plus(SEND_ALLOWANCE))
            .getInputStream()) {
      BufferedReader lines = new BufferedReader(new InputStreamReader(answer, UTF_8));
      for (int i = 0; i < commands.size(); i++) {
        String line = lines.readLine();
        if (line == null) {
          throw new EOFException("the answer ends early");
        }
        replies.accept(reply(line.getBytes(UTF_8)));
      }
    } catch (IOException e) {
      throw lost(
          e,
          "A command without an outcome may or may not run. One with an id is safe to send again.");
    }
  }

  public Outcome outcome(String id) {
    return switch (report(id)) {
      case CommandReport.Ended(Outcome outcome) -> outcome;
      case CommandReport.Open open -> throw new NoAnswerException(open.detail());
    };
  }

  /** Empty if the node knows no whole answer to the id. */
  public Optional<Outcome> findOutcome(String id) {
    return report(id) instanceof CommandReport.Ended(Outcome outcome)
        ? Optional.of(outcome)
        : Optional.empty();
  }

  /** How the command with this id or position stands. */
  public CommandReport report(String id) {
    return report(() -> endpoint.get("/v1/commands?id=" + encode(id), readLimit()), "Ask again.");
  }

  /** A command that has ended otherwise is refused, as a conflict. */
  public CommandReport cancel(String id) {
    Duration wait = Collections.min(List.of(timeout, Protocol.CANCEL_PATIENCE));
    String target = "/v1/cancel?id=" + encode(id) + "&wait=" + WaitSyntax.format(wait);
    return report(
        () -> endpoint.post(target, "application/json", new byte[0], wait.plus(SEND_ALLOWANCE)),
        "The command may or may not be cancelled. Cancel it again.");
  }

  private interface Request {
    HttpURLConnection send() throws IOException;
  }

  private CommandReport report(Request request, String advice) {
    try {
      try (InputStream body = request.send().getInputStream()) {
        byte[] answer = body.readAllBytes();
        ReplyFields fields = ReplyFields.parse(answer);
        return fields.find("state").isPresent()
            ? CommandReport.Open.read(fields)
            : new CommandReport.Ended(OutcomeJson.read(answer));
      } catch (RefusedException e) {
        return CommandReport.Open.read(
            e.problem().filter(p -> p.find("state").isPresent()).orElseThrow(() -> e));
      }
    } catch (IOException e) {
      throw lost(e, advice);
    }
  }

  public HistoryPage history(Map<String, List<String>> parameters) {
    return history(parameters, time -> {});
  }

  /**
   * On the last page, {@code trimmed} hears the time before which outcomes have gone, if any have.
   */
  public HistoryPage history(Map<String, List<String>> parameters, Consumer<String> trimmed) {
    StringJoiner target = new StringJoiner("&", "/v1/history?", "");
    parameters.forEach((name, values) -> values.forEach(v -> target.add(name + "=" + encode(v))));
    try (InputStream body = open(target.toString(), RowAnswer.JSON, trimmed).getInputStream()) {
      return HistoryPages.parse(body.readAllBytes());
    } catch (IOException e) {
      throw lost(e, "Ask again.");
    }
  }

  /** The change feed, from a point or from as far back as the journal goes. */
  public ChangeLineStream changes(@Nullable String from, List<String> tables, boolean follow) {
    StringJoiner target = new StringJoiner("&").add("/v1/changes?follow=" + follow);
    tables.forEach(table -> target.add("table=" + encode(table)));
    if (from != null) {
      target.add("from=" + encode(from));
    }
    try {
      return new ChangeLineStream(endpoint.get(target.toString(), readLimit()));
    } catch (IOException e) {
      throw lost(e, "Ask again.");
    }
  }

  /** Hands over each of a backup's files as it comes, with its path. */
  public void backup(BiConsumer<String, byte[]> files) {
    String target = "/v1/backup?timeLimit=" + WaitSyntax.format(timeout);
    try (ZipInputStream zip =
        new ZipInputStream(
            new BufferedInputStream(endpoint.get(target, readLimit()).getInputStream(), 1 << 16))) {
      for (ZipEntry file = zip.getNextEntry(); file != null; file = zip.getNextEntry()) {
        files.accept(file.getName(), zip.readAllBytes());
      }
    } catch (IOException e) {
      throw lost(e, "Its log may say why. No backup was kept.");
    }
  }

  public NodeStatus status() {
    return ask("/v1/segments", NodeStatus::read);
  }

  private static Reply reply(byte[] line) throws IOException {
    ReplyFields fields = ReplyFields.parse(line);
    if (fields.find("detail").isPresent()) {
      return Endpoint.isRefusal(fields.number("status"))
          ? new Reply.Refused(fields.text("detail"))
          : new Reply.Unconfirmed(fields.text("detail"));
    }
    return fields.text("status").equals(Protocol.PENDING)
        ? new Reply.Pending(fields.text("id"))
        : new Reply.Answered(OutcomeJson.read(line));
  }

  /** Makes something of a route's JSON object. */
  interface Reader<T> {
    T read(ReplyFields answer) throws IOException;
  }

  <T> T ask(String target, Reader<T> reader) {
    try {
      return reader.read(ReplyFields.parse(get(target)));
    } catch (IOException e) {
      throw lost(e, "Ask again.");
    }
  }

  /** Posts with no body, for work that is safe to do twice. */
  <T> T order(String target, Reader<T> reader) {
    return order(target, "It may still be at work. Try again, with a longer --timeout.", reader);
  }

  /** As the other {@code order}, with advice of its own for when no answer comes. */
  <T> T order(String target, String advice, Reader<T> reader) {
    try (InputStream body =
        endpoint.post(target, "application/json", new byte[0], readLimit()).getInputStream()) {
      return reader.read(ReplyFields.parse(body.readAllBytes()));
    } catch (IOException e) {
      throw lost(e, advice);
    }
  }

  /** Posts JSON, for work that may take so much longer than the timeout. */
  HttpURLConnection post(String target, byte[] json, Duration work, String accepted)
      throws IOException {
    return endpoint.post(target, "application/json", json, readLimit().plus(work), accepted);
  }

  Duration timeout() {
    return timeout;
  }

  HttpURLConnection open(String target, String accepted, Consumer<String> trimmed)
      throws IOException {
    HttpURLConnection connection = endpoint.get(target, readLimit(), accepted);
    Optional.ofNullable(connection.getHeaderField(Protocol.TRIMMED_HEADER)).ifPresent(trimmed);
    return connection;
  }

  byte[] get(String target) throws IOException {
    try (InputStream body = endpoint.get(target, readLimit()).getInputStream()) {
      return body.readAllBytes();
    }
  }

  /** At least a second, since the JDK takes 0 for no limit. */
  private Duration readLimit() {
    return timeout.plusSeconds(1);
  }

  NoAnswerException lost(IOException cause, String advice) {
    return new NoAnswerException(
        "The node at %s did not answer (%s). %s".formatted(url(), cause.getMessage(), advice),
        cause);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
