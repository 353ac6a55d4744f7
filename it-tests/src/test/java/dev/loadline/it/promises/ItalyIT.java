package dev.loadline.it.promises;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.OutcomeFeed;
import dev.loadline.it.fixture.PlainKafka;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real files: Italy's COVID-19 figures by region for January 2021, against its national totals. */
class ItalyIT {

  private static final Path ITALY = Path.of("../../shared/data/italy").toAbsolutePath().normalize();
  private static final List<String> JANUARY =
      LocalDate.of(2021, 1, 1)
          .datesUntil(LocalDate.of(2021, 2, 1))
          .map(LocalDate::toString)
          .toList();
  private static final String LOAD =
      """
      {"operation": "LOAD", "topics": ["regions"], "scope": {"Day": "%s"}}""";
  private static final String UNLOAD_BEFORE_THE_15TH =
      """
      {"operation": "UNLOAD", "topics": ["regions"], "scope": {"Day": {"lt": "2021-01-15"}}}""";

  @Test
  void aMonthFromAPlainProducerAddsUpAndUnloadsByRange(@TempDir Path folder) throws IOException {
    assumeTrue(Files.isDirectory(ITALY), "The data is not part of the project. Put it in " + ITALY);
    copyInto(folder);

    try (NodeProcess node = Program.in(folder).startNode();
        PlainKafka kafka = new PlainKafka(node.bootstrapServers());
        OutcomeFeed outcomes = new OutcomeFeed(node.bootstrapServers(), "italy")) {
      kafka.send("italy.commands", 0, JANUARY.stream().map(LOAD::formatted).toArray(String[]::new));

      List<JsonNode> loads = outcomes.take(31);
      assertThat(each(loads, "/status")).containsOnly("OK");
      assertThat(each(loads, "/command/scope/Day")).containsExactlyInAnyOrderElementsOf(JANUARY);
      assertThat(node.rows("Regions", "Day", "Code")).hasSize(651);
      assertThat(node.rows("Availability", "Day")).isEqualTo(JANUARY);
      assertThat(casesByDay(node)).isEqualTo(nationalTotals());

      kafka.send("italy.commands", 0, UNLOAD_BEFORE_THE_15TH);

      List<JsonNode> parts = outcomes.take(4);
      assertThat(each(parts, "/status")).containsOnly("OK");
      assertThat(each(parts, "/parts")).containsOnly("4");
      assertThat(each(parts, "/segment")).containsExactlyInAnyOrder("0", "1", "2", "3");
      assertThat(node.rows("Availability", "Day")).hasSize(17).isEqualTo(JANUARY.subList(14, 31));
      assertThat(casesByDay(node)).hasSize(17);
      assertThat(nationalTotals()).containsAllEntriesOf(casesByDay(node));
    }
  }

  private static List<String> each(List<JsonNode> outcomes, String pointer) {
    return outcomes.stream().map(outcome -> outcome.requiredAt(pointer).asText()).toList();
  }

  private static Map<String, Long> casesByDay(NodeProcess node) {
    return node.rows("Regions", "Day", "totale_casi").stream()
        .map(row -> row.split(" "))
        .collect(groupingBy(cells -> cells[0], summingLong(cells -> Long.parseLong(cells[1]))));
  }

  private static Map<String, Long> nationalTotals() throws IOException {
    return Files.readAllLines(ITALY.resolve("national-totals.csv")).stream()
        .skip(1)
        .map(line -> line.split(","))
        .collect(toMap(cells -> cells[0], cells -> Long.parseLong(cells[1])));
  }

  private static void copyInto(Path folder) throws IOException {
    Files.copy(ITALY.resolve("loadline.yaml"), folder.resolve("loadline.yaml"));
    Path regions = Files.createDirectory(folder.resolve("regions"));
    try (Stream<Path> files = Files.list(ITALY.resolve("regions"))) {
      for (Path file : files.toList()) {
        Files.copy(file, regions.resolve(file.getFileName()));
      }
    }
  }
}
