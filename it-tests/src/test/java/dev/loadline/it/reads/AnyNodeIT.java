package dev.loadline.it.reads;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static dev.loadline.it.reads.Sales.DAYS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.Loadline;
import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.NodeStatus;
import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.client.RowStream;
import dev.loadline.app.internal.client.VerifyReport;
import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.app.internal.protocol.Tls;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Certificate;
import dev.loadline.it.fixture.Program;
import dev.loadline.it.fixture.SharedBroker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.store.Row;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes in this process, with a segment each. All calls go to the first. */
@ExtendWith(SharedBroker.Resolver.class)
class AnyNodeIT {

  private static final Duration LIMIT = Duration.ofMinutes(2);
  private static final String WRITE = "secret-that-writes";
  private static final String OPEN = "http: {port: 0}\n";
  private static final String GUARDED =
      """
      http:
        port: 0
        tokens: {write: %s, node: secret-between-nodes}
        tls: {keyStore: node.p12, password: %s, trust: node.pem}
      """
          .formatted(WRITE, Certificate.PASSWORD);

  private final List<Loadline> nodes = new ArrayList<>();
  @TempDir Path folder;
  private Program program;
  private String dataset;
  private NodeClient client;

  @BeforeEach
  void writeFiles(SharedBroker broker) {
    dataset = Sales.dataset(broker);
    program = Program.in(folder);
    DAYS.forEach(day -> program.write("data/" + day + ".csv", "Item,Amount\na,1\nb,2\nc,many\n"));
  }

  @AfterEach
  void stopNodes() {
    nodes.reversed().forEach(Loadline::close);
  }

  @Test
  void oneNodeAnswersForAllOverTlsWithTheNodesToken() throws Exception {
    Certificate.writeTo(folder);
    start(GUARDED, GUARDED);
    int distant = Sales.awaitShared(client);
    Outcome last = loadBothDays();

    assertThat(count(new Freshness.Current())).isEqualTo(4);
    assertThat(count(new Freshness.After(StreamToken.parse(last.token())))).isEqualTo(4);
    Optional<Row> found = nodes.getFirst().read(all -> all.find("Sales", DAYS.get(distant), "b"));
    assertThat(found.orElseThrow().get("Amount")).isEqualTo(2);
    try (RowStream rows =
        (RowStream)
            new QueryCalls(client)
                .sql(
                    "SELECT sum(Amount) FROM Sales",
                    List.of(),
                    QueryLimits.DEFAULT,
                    new Freshness.Current(),
                    RowAnswer.JSON)) {
      assertThat(rows.next()).contains(List.of(BigDecimal.valueOf(6)));
    }
    assertThat(client.outcome(DAYS.get(distant)).segment()).isEqualTo(distant);
    assertThat(client.history(Map.of()).outcomes())
        .extracting(Outcome::id)
        .containsExactlyElementsOf(DAYS.reversed());
    assertThat(VerifyReport.by(client)).extracting(VerifyReport::segment).containsExactly(0L, 1L);
    assertThat(program.run("rejects", DAYS.get(distant)).out()).contains("many");
    assertThat(program.run("query", "Sales", "--format", "csv", "--after", last.token()).lines())
        .containsExactly(
            "Day,Item,Amount",
            "2026-01-05,a,1",
            "2026-01-05,b,2",
            "2026-01-06,a,1",
            "2026-01-06,b,2");
    assertThat(program.run("status").out())
        .contains("owner", "standbys", client.status().segments().get(distant).owner().url());
    assertThat(asWriter("/v1/peer/segments").body()).contains("This needs a node token");
  }

  @Test
  void aSegmentThatCannotBeReachedIsAnErrorAndNeverAShorterResult() {
    start(OPEN, "");
    int distant = awaitUnreachable();
    loadBothDays();

    Call.Result query = program.run("query", "Sales", "--timeout", "10s");
    assertThat(query.status()).isEqualTo(3);
    assertThat(query.out()).isEmpty();
    assertThat(query.err())
        .containsPattern(
            "Segment %s cannot be read: the node \\S+ serves no HTTP".formatted(distant));
    NodeClient hasty = NodeClient.at(client.url(), Credentials.NONE, Duration.ZERO);
    assertThatThrownBy(
            () ->
                new QueryCalls(hasty)
                    .sql(
                        "SELECT sum(Amount) FROM Sales",
                        List.of(),
                        QueryLimits.DEFAULT,
                        new Freshness.Stale(),
                        RowAnswer.JSON))
        .isInstanceOf(NoAnswerException.class)
        .hasMessageContaining("serves no HTTP");
    var ownDay = List.of("Day=" + DAYS.get(1 - distant));
    assertThat(new QueryCalls(client).count(selection(ownDay, new Freshness.Current())))
        .isEqualTo(2);
    long seenByTheOther = nodes.getLast().read(all -> all.query("Sales").count());
    assertThat(seenByTheOther).isEqualTo(4);
  }

  @Test
  void aNodeWithOtherTokensIsRefusedAtOnce() {
    start(OPEN, "http: {port: 0, tokens: {write: %s}}\n".formatted(WRITE));
    eventually().until(() -> client.status().faults().toString().contains("refuses this node"));

    assertThatThrownBy(() -> count(new Freshness.Current()))
        .hasMessageContaining("refuses this node. Give all nodes the same http.tokens")
        .hasMessageNotContaining("after");
  }

  @Test
  void aStandbyServesReadsThatItsOwnerCannot() {
    dataset += "standbys: 1\n";
    start(OPEN, "");
    int distant = awaitUnreachable();
    Outcome last = loadBothDays();

    assertThat(count(new Freshness.Current())).isEqualTo(4);
    assertThat(count(new Freshness.After(StreamToken.parse(last.token())))).isEqualTo(4);
    assertThat(count(new Freshness.Stale())).isEqualTo(4);
    NodeStatus status = client.status();
    assertThat(status.segments().get(distant).standbys())
        .extracting(NodeStatus.Peer::name)
        .containsExactly(status.node());
  }

  private void start(String firstHttp, String secondHttp) {
    Path first = program.write("loadline.yaml", dataset + firstHttp);
    nodes.add(Loadline.start(first));
    nodes.add(Loadline.start(program.write("two.yaml", dataset + secondHttp + "dataDir: two\n")));
    NodeFile address = NodeFile.read(folder.resolve(".loadline")).orElseThrow();
    client = NodeClient.of(address, DatasetFile.credentials(first, Map.of()), LIMIT);
  }

  private int awaitUnreachable() {
    NodeStatus status =
        eventually()
            .until(client::status, now -> now.faults().toString().contains("serves no HTTP"));
    List<String> states = status.segments().stream().map(NodeStatus.Segment::state).toList();
    return states.indexOf("UNREACHABLE");
  }

  private Outcome loadBothDays() {
    return DAYS.stream()
        .map(day -> Command.load("sales").id(day).scope("Day", day).build())
        .map(command -> nodes.getFirst().run(command, LIMIT))
        .toList()
        .getLast();
  }

  private long count(Freshness freshness) {
    return new QueryCalls(client).count(selection(List.of(), freshness));
  }

  private static QueryCalls.Selection selection(List<String> where, Freshness freshness) {
    return new QueryCalls.Selection("Sales", where, OptionalLong.empty(), freshness);
  }

  private HttpResponse<String> asWriter(String target) throws Exception {
    try (HttpClient http =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .sslContext(Tls.trusting(folder.resolve("node.pem")))
            .build()) {
      return http.send(
          HttpRequest.newBuilder(URI.create(client.url() + target))
              .header("Authorization", "Bearer " + WRITE)
              .build(),
          HttpResponse.BodyHandlers.ofString(UTF_8));
    }
  }
}
