package dev.loadline.it.production;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One node for each class of tests, with every feature on, and a history of good and bad loads. */
final class Showcase implements AutoCloseable {

  static final String READ_TOKEN = "token-that-only-reads";
  static final String WRITE_TOKEN = "token-that-also-writes";

  /** Text that would run, if it were ever taken for markup. */
  static final String MARKUP = "<img src=x onerror=document.title='ran'>";

  static final int SALES_ON_THE_FIFTH = 250;

  private static final String DATASET =
      """
      name: shop
      segments: 2
      http: {tokens: {read: %s, write: %s}}
      snapshots: {folder: snapshots}
      tables:
        Sales:
          columns: {Day: date, Item: string, Amount: "decimal(30,2)", Note: string}
          key: [Day, Item]
          partitionBy: Day
          changes: true
        Totals:
          columns: {Day: date, Amount: "decimal(38,2)"}
          key: [Day]
          partitionBy: Day
        Returns:
          columns: {Day: date, Item: string}
          key: [Day, Item]
          partitionBy: Day
      topics:
        sales:
          csv: {path: "sales/{Day}.csv"}
          table: Sales
        returns:
          csv: {path: "returns/{Day}/*.csv"}
          table: Returns
          require: {marker: "returns/{Day}/_DONE"}
      triggers:
        totals:
          sql: SELECT Day, sum(Amount) AS Amount FROM Sales GROUP BY Day
          into: Totals
      watches:
        landing: {topics: [returns]}
      """
          .formatted(READ_TOKEN, WRITE_TOKEN);

  private final Path folder;
  private final NodeProcess node;

  private Showcase(String dataset) {
    try {
      folder = Files.createTempDirectory("loadline-showcase");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Program program = Program.in(folder).with("LOADLINE_LOG_FORMAT", "json");
    String header = "Item,Amount,Note\n";
    program.write("loadline.yaml", dataset);
    program.write(
        "sales/2026-01-05.csv",
        IntStream.range(0, SALES_ON_THE_FIFTH)
            .mapToObj("item%03d,1.10,\n"::formatted)
            .collect(Collectors.joining("", header, "")));
    program.write("sales/2026-01-07.csv", header + "tea,12345678901234567890.10," + MARKUP + "\n");
    program.write("sales/2026-01-08.csv", header + "tea,1,\njam," + MARKUP + ",\n");
    program.write("returns/2026-01-05/morning.csv", "Item\ntea\n");
    node = program.startNode();
    assertThat(post("/v1/snapshots", "").status()).isEqualTo(200);
    replace("fifth", "2026-01-05", 0, "OK");
    replace("seventh", "2026-01-07", 0, "OK");
    replace("eighth", "2026-01-08", 0, "FAILED");
    replace("eighth", "2026-01-08", 1, "OK_WITH_REJECTS");
    eventually().until(() -> get("/v1/watches").body().contains("_DONE"));
  }

  NodeProcess node() {
    return node;
  }

  NodeProcess.Response get(String target) {
    return node.send(node.request(target).header("Authorization", "Bearer " + READ_TOKEN));
  }

  NodeProcess.Response post(String target, String body) {
    return node.send(
        node.request(target)
            .header("Authorization", "Bearer " + WRITE_TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  @Override
  public void close() throws IOException {
    node.close();
    Utils.delete(folder.toFile());
  }

  private void replace(String id, String day, int maxRejects, String status) {
    String command =
        """
        {"id": "%s", "operation": "REPLACE", "topics": ["sales"], "scope": {"Day": "%s"}, "maxRejects": %s}"""
            .formatted(id, day, maxRejects);
    assertThat(post("/v1/commands?wait=2m", command).json().path("status").asText())
        .isEqualTo(status);
  }

  /** Starts the node at its first use. JUnit stops it after the class's last test. */
  static class Resolver implements ParameterResolver {

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Showcase.class;
    }

    @Override
    public Showcase resolveParameter(ParameterContext parameter, ExtensionContext context) {
      ExtensionContext ofClass = context;
      while (ofClass.getTestMethod().isPresent()) {
        ofClass = ofClass.getParent().orElseThrow();
      }
      return ofClass
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Showcase.class, key -> new Showcase(dataset()), Showcase.class);
    }

    String dataset() {
      return DATASET;
    }
  }

  /** Adds what has metrics of its own: a topic on Kafka, and one that is due. */
  static final class WithEveryMetric extends Resolver {
    @Override
    String dataset() {
      return DATASET
          .replace(
              "\ntopics:\n",
              """

                Prices: {columns: {Day: date, Item: string}, key: [Day, Item], partitionBy: Day}
              topics:
                prices: {kafka: {topic: prices}, table: Prices}
              """)
          .replace(
              "{topics: [returns]}", "{topics: [returns], due: {at: \"23:59\", daysLater: 5}}");
    }
  }
}
