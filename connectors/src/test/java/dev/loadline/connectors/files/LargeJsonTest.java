package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of several chunks, whose first records do not tell all. Its JSON has single quotes. */
@Timeout(60)
class LargeJsonTest {

  private static final int LAST = 8000;
  private static final String PADDING = "'pad':'" + "é".repeat(90) + "'";

  @TempDir Path folder;
  private UnaryOperator<JsonSource> options = source -> source;
  private UnaryOperator<Topic.Builder> topicOptions = topic -> topic;

  /** Each row is its id and its value. */
  private record Result(Outcome outcome, List<String> rows) {

    List<String> errors() {
      return outcome.errors().stream().map(LoadError::message).toList();
    }
  }

  private static String records(String separator, IntFunction<String> members) {
    return IntStream.rangeClosed(1, LAST)
        .mapToObj(id -> "{'Id':%s,%s%s}".formatted(id, PADDING, members.apply(id)))
        .collect(Collectors.joining(separator));
  }

  private static List<String> rows(IntFunction<Object> value) {
    return IntStream.rangeClosed(1, LAST).mapToObj(id -> id + "|" + value.apply(id)).toList();
  }

  private Result load(String text) throws IOException {
    Files.writeString(folder.resolve("b.json"), text.replace('\'', '"'));
    Table table =
        Table.named("T")
            .column("Id", ColumnType.INT)
            .column("TradeId", ColumnType.LONG)
            .key("Id")
            .build();
    Topic.Builder topic =
        Topic.named("t", options.apply(JsonSource.at(folder, "*.json")).build()).into("T");
    Dataset dataset =
        Dataset.named("d").addTable(table).addTopic(topicOptions.apply(topic).build()).build();
    try (TestLoader loader = TestLoader.of(dataset)) {
      return new Result(
          loader.run(Command.load("t").build()),
          loader.query("T").list().stream()
              .map(row -> row.get("Id") + "|" + row.get("TradeId"))
              .toList());
    }
  }

  @Test
  void aFieldThatOnlyTheLastRecordHasIsRead() throws IOException {
    String text = records("\n", id -> id == LAST ? ",'TradeId':7" : "");
    List<String> expected = rows(id -> id == LAST ? 7 : null);

    assertThat(load(text).errors()).first().asString().startsWith("b.json:1: TradeId is missing.");
    options = JsonSource::absentAsNull;
    assertThat(load(text).rows()).isEqualTo(expected);
    options = source -> source;
    topicOptions = topic -> topic.optionalColumns("TradeId");
    assertThat(load(text).rows()).isEqualTo(expected);
  }

  @Test
  void aLateExtraFieldIsReportedAndNothingCountsTwice() throws IOException {
    Files.writeString(folder.resolve("a.json"), "{\"Id\":0,\"TradeId\":0}\njunk");
    topicOptions = topic -> topic.maxRejects(1);

    Result result = load(records("\n", id -> ",'TradeId':1" + (id == LAST ? ",'late':1" : "")));

    assertThat(result.rows()).hasSize(LAST + 1);
    assertThat(result.errors()).singleElement().asString().startsWith("a.json:2: It is not JSON");
    assertThat(result.outcome().sources())
        .map(source -> source.read() + " " + source.extraColumns())
        .containsExactly("2 []", LAST + " [pad, late]");
  }

  @Test
  void aLateExactNameOustsAnotherSpelling() throws IOException {
    Result result = load(records("\n", id -> id == LAST ? ",'TradeId':7" : ",'trade_id':6"));

    assertThat(result.rows()).isEmpty();
    assertThat(result.errors().getFirst()).startsWith("b.json:1: TradeId is spelt \"trade_id\"");
  }

  @Test
  void lateNullsStringsAndLetterCaseAreRead() throws IOException {
    List<String> late = List.of(",'tradeid':5", ",'TradeId':null", ",'TradeId':'5'");

    Result result = load(records("\n", id -> id < LAST / 2 ? ",'TradeId':5" : late.get(id % 3)));

    assertThat(result.rows()).isEqualTo(rows(id -> id >= LAST / 2 && id % 3 == 1 ? null : 5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void badRowsHaveTheirLinesInEveryChunk(String lineEnd) throws IOException {
    topicOptions = topic -> topic.maxRejects(10);

    Result result =
        load(
            records(
                lineEnd, id -> ",'TradeId':" + (id % 3000 == 0 ? "{" : id == LAST ? 0.5 : "1")));

    assertThat(result.rows()).hasSize(LAST - 3);
    assertThat(result.errors())
        .containsExactly(
            "b.json:3000: It is not JSON: it ends in the middle of a value.",
            "b.json:6000: It is not JSON: it ends in the middle of a value.",
            "b.json:8000: TradeId \"0.5\" is not a long: it has a fraction.");
  }

  @Test
  void aLateRecordMaySpanLines() throws IOException {
    Result result = load(records("\n", id -> ",'TradeId':" + (id == LAST - 1 ? "\n" : "") + id));

    assertThat(result.rows()).isEqualTo(rows(id -> id));
  }

  @ParameterizedTest
  @ValueSource(strings = {",", ",\n", "\r\n , "})
  void badRowsOfAnArrayHaveTheirLinesInEveryChunk(String separator) throws IOException {
    topicOptions = topic -> topic.maxRejects(10);
    int linesARecord = separator.length() == 1 ? 0 : 1;

    Result result =
        load("[" + records(separator, id -> ",'TradeId':" + (id % 2000 == 0 ? 0.5 : "1")) + "]");

    assertThat(result.rows()).hasSize(LAST - 4);
    assertThat(result.errors())
        .isEqualTo(
            IntStream.of(2000, 4000, 6000, 8000)
                .mapToObj(
                    id ->
                        "b.json:%s: TradeId \"0.5\" is not a long: it has a fraction."
                            .formatted(1 + (id - 1) * linesARecord))
                .toList());
  }

  @Test
  void whatLooksLikeTheEndOfARecordNeedNotBe() throws IOException {
    String nested = ",'legs':[" + "{'Id':0},".repeat(60) + "{'Id':0}]";
    String elements =
        records(",", id -> ",'TradeId':" + id + (id < LAST / 2 ? ",'legs':[{'n':0}]" : nested));

    assertThat(load("[" + elements + "]").rows()).isEqualTo(rows(id -> id));

    options = source -> source.records("data");
    String plain = records(",", id -> ",'TradeId':" + id);
    assertThat(load("{'data':[" + plain + "],'old':[" + plain + "]}").rows())
        .isEqualTo(rows(id -> id));
  }

  @Test
  void aFaultInTheMiddleOfAnArrayHasItsLine() throws IOException {
    String elements = records(",\n", id -> ",'TradeId'" + (id == LAST / 2 ? " " : ":") + id);

    assertThat(load("[" + elements + "]").errors())
        .singleElement()
        .asString()
        .startsWith("b.json:4000: It is not JSON near column");
  }

  @Test
  void arraysAndWrappersAreCutAnywhere() throws IOException {
    String elements = records(",\r\n", id -> ",'TradeId':" + id);

    assertThat(load("[" + elements + "]").rows()).isEqualTo(rows(id -> id));
    assertThat(load("[" + elements + ",\n{'Id' 1}]").errors())
        .singleElement()
        .asString()
        .startsWith("b.json:8001: It is not JSON near column 7: unexpected character ('1')");
    options = source -> source.records("data.items");
    assertThat(load("{'old':[" + elements + "],'data':{'items':[" + elements + "]},'n':1}").rows())
        .isEqualTo(rows(id -> id));
  }
}
