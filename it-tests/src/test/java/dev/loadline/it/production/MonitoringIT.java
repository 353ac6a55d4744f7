package dev.loadline.it.production;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.loadline.it.fixture.GeneratedPage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A node's metrics, probes and log, and the deployment files and manual that name them. */
@ExtendWith(Showcase.WithEveryMetric.class)
class MonitoringIT {

  private static final File ALERTS = new File("../deploy/monitoring/alerts.yaml");
  private static final File DASHBOARD = new File("../deploy/monitoring/dashboard.json");
  private static final String METRIC = "\\b((?:loadline|jvm|disk|process)_[a-z_]+)";

  @Test
  void metricsCountWhatWasCommitted(Showcase showcase) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(showcase.get("/metrics").body().replace("dataset=\"shop\"", "").lines())
                    .contains(
                        "loadline_ready{} 1.0",
                        "loadline_operations_total{,status=\"OK_WITH_REJECTS\"} 1.0",
                        "loadline_failures_total{code=\"BAD_VALUE\",} 1.0",
                        "loadline_rows_written_total{,table=\"Sales\"} 252.0",
                        "loadline_rows_rejected_total{} 1.0",
                        "loadline_step_seconds_count{,kind=\"trigger\",name=\"totals\"} 3",
                        "loadline_segment_owned{,segment=\"1\"} 1.0",
                        "loadline_watch_pending_files{,watch=\"landing\"} 1.0")
                    .anyMatch(line -> line.matches("loadline_rocksdb_cache_bytes\\{} [1-9].*")));
  }

  @Test
  void everyMetricHasItsHelp(Showcase showcase) {
    assertThat(showcase.get("/metrics").body().lines())
        .filteredOn(line -> line.startsWith("# HELP "))
        .contains("# HELP loadline_ready 1 while /health/ready is 200")
        .allMatch(line -> line.matches("# HELP \\S+ +\\S.*"));
  }

  @Test
  void aCommandsOwnTextBecomesNoLabel(Showcase showcase) {
    showcase.post(
        "/v1/commands?wait=2m",
        "{\"id\": \"odd-id\", \"operation\": \"LOAD\", \"topics\": [\"odd-topic\"]}");

    eventually()
        .untilAsserted(
            () ->
                assertThat(showcase.get("/metrics").body())
                    .containsPattern("code=\"UNKNOWN_TOPIC\".* [1-9]")
                    .doesNotContain("odd-"));
  }

  @Test
  void everyMetricOfTheAlertsAndTheDashboardIsServed(Showcase showcase) throws IOException {
    Set<String> alerted = found(METRIC, Files.readString(ALERTS.toPath()));
    Set<String> drawn = found(METRIC, new ObjectMapper().readTree(DASHBOARD).toString());

    // The JVM reports its pauses only once it has had one since the first scrape.
    eventually()
        .untilAsserted(
            () -> {
              showcase.post("/v1/sql", "SELECT count(*) FROM Sales a, Sales b");
              assertThat(found("(?m)^" + METRIC, showcase.get("/metrics").body()))
                  .containsAll(alerted)
                  .containsAll(drawn);
            });
    assertThat(List.of(alerted, drawn)).allMatch(names -> names.size() > 10);
  }

  @Test
  void thePageOfMetricsHasEachOwnOne(Showcase showcase) {
    showcase.post("/v1/sql", "SELECT count(*) FROM Sales");
    eventually()
        .untilAsserted(
            () -> {
              String served = showcase.get("/metrics").body();
              GeneratedPage.assertCurrent(
                  "metrics.md",
                  GeneratedPage.table(
                      List.of("Metric", "Type", "Labels", "Counts or shows"),
                      Pattern.compile(
                              "# HELP (loadline_\\w+)(?<!_max) (.*)\\n# TYPE \\w+ (\\w+)\\n\\w+\\{(.*)}")
                          .matcher(served)
                          .results()
                          .map(
                              metric ->
                                  List.of(
                                      "`" + metric.group(1) + "`",
                                      metric.group(3),
                                      found("(\\w+)(?<!dataset|\\ble)=", metric.group(4)).stream()
                                          .sorted()
                                          .collect(Collectors.joining(", ")),
                                      metric.group(2)))));
            });
  }

  @Test
  void kubernetesProbesAnswerWithoutAToken(Showcase showcase) throws IOException {
    List<JsonNode> probes =
        new YAMLMapper()
            .readTree(new File("../deploy/kubernetes/nodes.yaml"))
            .findValues("httpGet");

    assertThat(probes)
        .hasSize(3)
        .allSatisfy(
            probe ->
                assertThat(showcase.node().get(probe.path("path").asText()).status())
                    .isEqualTo(200));
  }

  @Test
  void theRunbookHasEachAlert() throws IOException {
    assertThat(found("(?m)^## (.*)", Files.readString(Path.of("../docs/runbook.md"))))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            new YAMLMapper().readTree(ALERTS).findValuesAsText("alert"));
  }

  @Test
  void theLogIsJsonAndNamesTheCommandAndItsSegment(Showcase showcase) throws IOException {
    String log = showcase.node().process().err();
    List<JsonNode> events = new ArrayList<>();
    for (String line : log.substring(0, log.lastIndexOf('\n')).lines().toList()) {
      events.add(new ObjectMapper().readTree(line));
    }

    assertThat(events)
        .filteredOn(event -> event.path("command").asText().equals("seventh"))
        .singleElement()
        .satisfies(
            event -> {
              assertThat(event.path("message").asText())
                  .startsWith("OK  REPLACE sales  Day=2026-01-07");
              assertThat(event.path("segment").asText())
                  .isEqualTo(showcase.get("/v1/commands/seventh").json().path("segment").asText());
            });
    assertThat(log).doesNotContain(Showcase.READ_TOKEN, Showcase.WRITE_TOKEN);
  }

  @Test
  void theLogTellsADryRunFromALoad(Showcase showcase) {
    showcase.post(
        "/v1/commands?wait=2m",
        "{\"id\": \"trial\", \"operation\": \"UNLOAD\", \"topics\": [\"sales\"], \"scope\": {\"Day\": \"2026-01-05\"}, \"dryRun\": true}");

    eventually()
        .untilAsserted(
            () ->
                assertThat(showcase.node().process().err())
                    .containsPattern("id trial.*A dry run, which changed nothing"));
  }

  private static Set<String> found(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
