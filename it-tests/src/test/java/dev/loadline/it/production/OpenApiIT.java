package dev.loadline.it.production;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.loadline.app.internal.http.Routes;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.processor.command.OperationType;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the document that a node serves against its routes, and against what they answer. */
@ExtendWith(Showcase.Resolver.class)
class OpenApiIT {

  record Sample(String operationId, String target, String body, int status) {
    Sample(String operationId, String target) {
      this(operationId, target, "", 200);
    }
  }

  private static final String DRY_RUN =
      """
      {"operation": "REPLACE", "topics": ["sales"], "scope": {"Day": "2026-01-07"}, "dryRun": true}""";

  private static JsonNode document;

  static Stream<Sample> samples() {
    return Stream.of(
        new Sample("submitCommand", "/v1/commands?wait=2m", DRY_RUN, 200),
        new Sample("submitBatch", "/v1/batches?wait=2m", DRY_RUN, 200),
        new Sample("findOutcome", "/v1/commands?id=eighth"),
        new Sample("getOutcome", "/v1/commands/fifth"),
        new Sample("getOutcome", "/v1/commands/unknown", "", 404),
        new Sample("cancelCommand", "/v1/commands/fifth/cancel", "", 409),
        new Sample("cancelByParameter", "/v1/cancel?id=unknown", "", 404),
        new Sample("listHistory", "/v1/history"),
        new Sample("listFailures", "/v1/failures"),
        new Sample("getRejects", "/v1/rejects?id=eighth"),
        new Sample("getSentCommand", "/v1/sent?position=0:0"),
        new Sample("getDataset", "/v1/dataset"),
        new Sample("listTables", "/v1/tables"),
        new Sample("getRows", "/v1/tables/Sales/rows?limit=2"),
        new Sample("getRows", "/v1/tables/Sales/rows?count"),
        new Sample("getRows", "/v1/tables/Sales/rows?page=wrong", "", 400),
        new Sample("getDiff", "/v1/tables/Sales/diff?from=seventh"),
        new Sample("getTrace", "/v1/tables/Sales/trace?where=Day=2026-01-07&where=Item=tea"),
        new Sample("listSeals", "/v1/seals"),
        new Sample("getDates", "/v1/tables/Sales/dates"),
        new Sample("runSql", "/v1/sql", "SELECT * FROM Totals", 200),
        new Sample("runSql", "/v1/sql", "SELECT Nothing FROM Totals", 400),
        new Sample("streamChanges", "/v1/changes?from=seventh"),
        new Sample("listSegments", "/v1/segments"),
        new Sample("listWatches", "/v1/watches"),
        new Sample("listProjections", "/v1/projections"),
        new Sample("resetProjection", "/v1/projections/changes/reset?rows=true"),
        new Sample("listSnapshots", "/v1/snapshots"),
        new Sample("takeSnapshots", "/v1/snapshots"),
        new Sample("backUp", "/v1/backup"),
        new Sample("getDiskUse", "/v1/disk"),
        new Sample("verify", "/v1/verify"),
        new Sample("getMetrics", "/metrics"),
        new Sample("isLive", "/health/live"),
        new Sample("isReady", "/health/ready"));
  }

  @BeforeAll
  static void fetchDocument(Showcase showcase) throws IOException {
    document = new YAMLMapper().readTree(showcase.node().get("/openapi.yaml").body());
    forbidUndeclaredFields(document);
  }

  @Test
  void theDocumentHasExactlyTheRoutesAndTheirParameters() {
    Map<String, Set<String>> documented = new HashMap<>();
    operations().forEach((route, operation) -> documented.put(route, queryParameters(operation)));

    assertThat(documented)
        .isEqualTo(
            Routes.PUBLIC.stream()
                .collect(
                    Collectors.toMap(
                        route ->
                            route.method() + " " + route.path().replace('<', '{').replace('>', '}'),
                        route -> Set.copyOf(route.parameters()))));
    assertThat(document.at("/components/schemas/Operation/enum"))
        .map(JsonNode::asText)
        .containsExactly(Stream.of(OperationType.values()).map(Enum::name).toArray(String[]::new));
  }

  @Test
  void everyOperationHasASample() {
    assertThat(samples().map(Sample::operationId))
        .hasSameElementsAs(document.findValuesAsText("operationId"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void anAnswerFitsItsSchema(Sample sample, Showcase showcase) throws IOException {
    Map.Entry<String, JsonNode> operation =
        operations().entrySet().stream()
            .filter(
                entry -> entry.getValue().path("operationId").asText().equals(sample.operationId))
            .findFirst()
            .orElseThrow();

    NodeProcess.Response response =
        operation.getKey().startsWith("GET")
            ? showcase.get(sample.target)
            : showcase.post(sample.target, sample.body);

    assertThat(response.status()).as(response.body()).isEqualTo(sample.status);
    String type = response.contentType().replaceFirst(";.*", "");
    JsonNode declared =
        operation.getValue().get("responses").get(sample.status == 200 ? "200" : "default");
    ObjectNode schema = resolved(declared).get("content").required(type).get("schema").deepCopy();
    schema.set("components", document.get("components"));
    var validator =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(schema);
    assertThat(values(type, response.body()))
        .isNotEmpty()
        .allSatisfy(value -> assertThat(validator.validate(value)).isEmpty());
  }

  @Test
  void pagesJoinUpToTheWholeTableAcrossSegments(Showcase showcase) {
    List<String> paged = new ArrayList<>();
    String page = "";
    do {
      NodeProcess.Response response = showcase.get("/v1/tables/Sales/rows?limit=84" + page);
      paged.addAll(response.rows("Day", "Item"));
      page = response.json().has("next") ? "&page=" + response.json().get("next").asText() : "";
    } while (!page.isEmpty());

    assertThat(paged)
        .hasSize(Showcase.SALES_ON_THE_FIFTH + 2)
        .isEqualTo(showcase.get("/v1/tables/Sales/rows").rows("Day", "Item"));
  }

  @Test
  void tooManyCallersAreTurnedAwayAndProbesAreNot(Showcase showcase) throws IOException {
    try (Crowd crowd = new Crowd(showcase, "/v1/batches", 1000)) {
      crowd.pressUntil(() -> showcase.get("/v1/tables"), "busy with 160 requests");
      assertThat(showcase.node().get("/health/ready").status()).isEqualTo(200);
    }
  }

  @Test
  void thoseWhoWaitForOutcomesLeaveRoomForPollsAndStatus(Showcase showcase) throws IOException {
    try (Crowd crowd = new Crowd(showcase, "/v1/batches?wait=1h", 1000)) {
      crowd.pressUntil(() -> showcase.post("/v1/batches?wait=1s", ""), "busy with 128 requests");
      assertThat(showcase.post("/v1/batches", "").status()).isEqualTo(200);
      assertThat(showcase.get("/v1/commands/fifth").status()).isEqualTo(200);
      assertThat(showcase.get("/v1/segments").status()).isEqualTo(200);
    }
  }

  @Test
  void largeBodiesTogetherAreLimitedAndStalledOnesMakeRoom(Showcase showcase) throws IOException {
    try (Crowd crowd = new Crowd(showcase, "/v1/batches", 16 << 20)) {
      crowd.pressUntil(() -> showcase.post("/v1/sql", "SELECT 1"), "busy with 256 MiB");
      eventually().until(() -> showcase.get("/v1/tables").status() == 200);
      eventually().until(() -> showcase.post("/v1/sql", "SELECT 1").status() == 200);
    }
  }

  /** Requests whose bodies never end. */
  private static final class Crowd implements Closeable {
    private final Showcase showcase;
    private final byte[] start;
    private final List<Socket> callers = new ArrayList<>();

    Crowd(Showcase showcase, String target, int bodyBytes) throws IOException {
      this.showcase = showcase;
      start =
          "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\n\r\n{"
              .formatted(target, Showcase.WRITE_TOKEN, bodyBytes)
              .getBytes(UTF_8);
      while (callers.size() < 260) {
        addCaller();
      }
    }

    /** Meanwhile each caller sends a little, since one that stalls loses its room. */
    void pressUntil(Supplier<NodeProcess.Response> request, String refusal) {
      eventually()
          .until(
              () -> {
                callers.forEach(Crowd::sendMore);
                addCaller();
                return request.get().body().contains(refusal);
              });
    }

    @Override
    public void close() throws IOException {
      for (Socket caller : callers) {
        caller.close();
      }
      eventually().until(() -> showcase.post("/v1/batches?wait=1s", "").status() == 200);
    }

    private void addCaller() throws IOException {
      callers.add(new Socket(InetAddress.getLoopbackAddress(), showcase.node().url().getPort()));
      callers.getLast().getOutputStream().write(start);
    }

    private static void sendMore(Socket caller) {
      try {
        caller.getOutputStream().write(' ');
      } catch (IOException turnedAway) {
        // It has no room to keep.
      }
    }
  }

  private static List<JsonNode> values(String type, String body) throws IOException {
    ObjectMapper json = new ObjectMapper();
    return type.endsWith("json")
        ? json.readerFor(JsonNode.class).<JsonNode>readValues(body).readAll()
        : List.of(json.getNodeFactory().textNode(body));
  }

  /** By method and path. */
  private static Map<String, JsonNode> operations() {
    Map<String, JsonNode> operations = new HashMap<>();
    document
        .get("paths")
        .forEachEntry(
            (path, methods) ->
                methods.forEachEntry(
                    (method, operation) ->
                        operations.put(method.toUpperCase(Locale.ROOT) + " " + path, operation)));
    return operations;
  }

  private static Set<String> queryParameters(JsonNode operation) {
    return operation
        .path("parameters")
        .valueStream()
        .map(OpenApiIT::resolved)
        .filter(parameter -> parameter.get("in").asText().equals("query"))
        .map(parameter -> parameter.get("name").asText())
        .collect(Collectors.toSet());
  }

  private static JsonNode resolved(JsonNode part) {
    return part.has("$ref") ? document.requiredAt(part.get("$ref").asText().substring(1)) : part;
  }

  /** Clients must pass over unknown fields, but this release's own answers should have none. */
  private static void forbidUndeclaredFields(JsonNode part) {
    part.forEach(OpenApiIT::forbidUndeclaredFields);
    if (part instanceof ObjectNode schema && schema.has("properties")) {
      schema.put("additionalProperties", false);
    }
  }
}
