package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.follow.LogFetch;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.TextFormat;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The records of a log with one partition, loaded into a table. Single quotes stand for double. */
class MessageReaderTest {

  private final List<JsonMessage> messages = new ArrayList<>();
  private boolean debezium;
  private int recordsAtOnce = Integer.MAX_VALUE;
  private String columns = "Id string, Qty int";
  private UnaryOperator<Topic.Builder> options = topic -> topic.into("T");
  private final List<String> rejects = new ArrayList<>();

  @Test
  void theLaterRecordWinsAndATombstoneDeletesByKey() {
    for (String id : List.of("a", "b", "c", "d", "e")) {
      add(null, "{'Id':'%s','Qty':1}".formatted(id));
    }
    add(null, "{\n 'qty': 2,\n 'id': 'a'\n}");
    add("b", null);
    add("'c'", null);
    add("{'Id':'d'}", null);
    add("e", null);
    add("e", "{'Id':'e','Qty':3}");
    add("never there", null);

    assertThat(load()).containsExactly("a|2", "e|3");
    assertThat(rejects).isEmpty();
  }

  @Test
  void aTombstonePassesAFilterThatItHasNoFieldsFor() {
    options =
        topic ->
            topic.channel(Channel.into("T").where((row, context) -> row.getInt("Qty") > 0).build());
    add(null, "{'Id':'a','Qty':1}");
    add(null, "{'Id':'b','Qty':0}");
    add(null, "{'Id':'c','Qty':1}");
    add("a", null);

    assertThat(load()).containsExactly("c|1");
    assertThat(rejects).isEmpty();
  }

  @Test
  void eachBadRecordShowsItsPartitionOffsetAndCause() {
    add(null, "{'Id':'a','Qty':'many'}");
    add(null, "[1]");
    add(null, "{'Id':");
    add(null, "");
    add(null, "{'Id':'b','Qty':1} {'Id':'c','Qty':1}");
    add(null, "{'Id':'d'}");
    add(null, null);
    add("\0\0\0\1", null);
    add(null, "{'Id':'e','Qty':1,'x':" + "[".repeat(5000) + "]".repeat(5000) + "}");
    add(null, "{'Id':'good','Qty':1}");

    assertThat(load()).containsExactly("good|1");
    assertThat(String.join("\n", rejects))
        .isEqualTo(
            """
        log, partition 0, offset 0: Qty "many" is not an int.
        log, partition 0, offset 1: It is an array, not an object.
        log, partition 0, offset 2: It is not JSON: it ends in the middle of a value.
        log, partition 0, offset 3: It is empty.
        log, partition 0, offset 4: It has more text after its JSON value.
        log, partition 0, offset 5: Qty is missing. To leave it empty, write null, list it in optionalColumns, or set absentAsNull: true.
        log, partition 0, offset 6: It has neither a value nor a key.
        log, partition 0, offset 7: It has no value, and its key is no text.
        log, partition 0, offset 8: The record passes the limit of 100 levels of nesting. Flatten it.""");
  }

  @Test
  void debeziumsEventsUpsertAndDelete() {
    debezium = true;
    add(null, "{'before':null,'after':{'Id':'a','Qty':1},'op':'r','source':{'Id':'x'}}");
    add(null, "{'op':'c','after':{'Id':'b','Qty':1}}");
    add(null, "{'op':'c','after':{'Id':'c','Qty':1}}");
    add(null, "{'op':'u','before':{'Id':'a','Qty':1},'after':{'Id':'a','Qty':2}}");
    add(null, "{'schema':null,'payload':{'op':'d','before':{'Id':'b','Qty':null},'after':null}}");
    add("{'schema':{},'payload':{'Id':'c'}}", null);
    add(null, "{'op':'t'}");
    add(null, "{'Id':'z','Qty':1}");
    add(null, "{'op':'d','before':null}");

    assertThat(load()).containsExactly("a|2");
    assertThat(String.join("\n", rejects))
        .isEqualTo(
            """
        log, partition 0, offset 6: Its op is "t", and only c, r, u and d change a row.
        log, partition 0, offset 7: It has no op, so it is no change event of Debezium's.
        log, partition 0, offset 8: It has no object under "before".""");
  }

  @Test
  void anUpdateOfTheKeyLeavesNoOldRowBehind() {
    debezium = true;
    add(null, "{'op':'c','after':{'Id':'a','Qty':1}}");
    add(null, "{'op':'u','before':{'Id':'a','Qty':1},'after':{'Id':'b','Qty':2}}");
    add(null, "{'op':'u','before':{'Id':null,'Qty':null},'after':{'Id':'c','Qty':3}}");

    assertThat(load()).containsExactly("b|2", "c|3");
    assertThat(rejects).isEmpty();
  }

  @Test
  void debeziumsSchemaDecodesDecimalsDatesAndTimes() {
    debezium = true;
    columns = "Id string, Price decimal(9,2), Day date, At timestamp";
    add(
        null,
        """
        {'schema':{'fields':[{'field':'after','fields':[
          {'field':'Price','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},
          {'field':'Day','name':'io.debezium.time.Date'},
          {'field':'At','name':'io.debezium.time.MicroTimestamp'}]}]},
         'payload':{'op':'c','after':{'Id':'a','Price':'MDk=','Day':20458,'At':1767571200000001}}}""");

    assertThat(load()).containsExactly("a|123.45|2026-01-05|2026-01-05T00:00:00.000001");
  }

  @Test
  void aValueThatDebeziumLeftOutIsKeptOrRefusedButNeverStored() {
    debezium = true;
    columns = "Id string, Note string";
    add(null, "{'op':'c','after':{'Id':'a','Note':'long'}}");
    add(null, "{'op':'u','after':{'Id':'a','Note':'__debezium_unavailable_value'}}");

    assertThat(load()).containsExactly("a|long");
    assertThat(rejects).hasSize(1);

    options = topic -> topic.into("T").optionalColumns("Note");
    assertThat(load()).containsExactly("a|long");
    assertThat(rejects).isEmpty();
  }

  @Test
  void noResultDependsOnWhereOperationsBegin() {
    columns = "Id string, Qty int, Note string";
    List<String> fields =
        List.of(
            "'Qty':1",
            "'Qty':2",
            "'qty':3",
            "'Qty':null",
            "'Qty':'x'",
            "'Note':'n'",
            "'Note':'m'",
            "'Note':null",
            "'Notes':'o'",
            "'Other':1",
            "'Note':{'a':1}");
    for (int seed = 0; seed < 12; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      options =
          seed % 2 == 0
              ? topic -> topic.into("T")
              : topic -> topic.into("T").optionalColumns("Qty", "Note");
      messages.clear();
      for (int i = 0; i < 40; i++) {
        String id = "k" + random.nextInt(8);
        String some =
            random
                .ints(random.nextInt(4), 0, fields.size())
                .mapToObj(field -> "," + fields.get(field))
                .collect(Collectors.joining());
        add(id, random.nextInt(8) == 0 ? null : "{'Id':'" + id + "'" + some + "}");
      }
      recordsAtOnce = 1;
      List<String> rows = load();
      List<String> places = rejects.stream().map(text -> text.split(":", 2)[0]).toList();

      recordsAtOnce = 2 + random.nextInt(40);

      assertThat(load()).as("seed %s", seed).isEqualTo(rows);
      assertThat(rejects).as("seed %s", seed).map(text -> text.split(":", 2)[0]).isEqualTo(places);
    }
  }

  private void add(String key, String value) {
    messages.add(JsonMessage.of(messages.size(), bytes(key), bytes(value)));
  }

  private static byte[] bytes(String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }

  /** Loads all records into an empty table, and gives each row's values with bars between them. */
  private List<String> load() {
    Table.Builder table = Table.named("T").key("Id");
    for (String column : columns.split(", ", -1)) {
      String[] parts = column.split(" ", 2);
      table.column(parts[0], ColumnType.parse(parts[1]));
    }
    Topic topic = options.apply(Topic.named("t", new ListedLog())).maxRejects(100).build();
    rejects.clear();
    try (TestLoader loader =
        TestLoader.of(Dataset.named("d").addTable(table.build()).addTopic(topic).build())) {
      for (long done = 0; done < messages.size(); done += recordsAtOnce) {
        Outcome outcome = loader.run(Command.load("t").build());
        assertThat(outcome.failed()).as("%s", outcome.errors()).isFalse();
        outcome.errors().forEach(error -> rejects.add(error.message()));
      }
      return loader.query("T").list().stream()
          .map(
              row ->
                  row.columns().stream()
                      .map(row::get)
                      .map(String::valueOf)
                      .collect(Collectors.joining("|")))
          .toList();
    }
  }

  private final class ListedLog implements LogSource {

    @Override
    public void fetch(Fetch fetch) throws IOException {
      LogExtent log = extent().orElseThrow();
      LogFetch offsets = LogFetch.of(fetch);
      long from = offsets.from(log, this).nextOffset(0);
      DebeziumEnvelope envelope = DebeziumEnvelope.of(fetch);
      List<JsonMessage> taken = new ArrayList<>();
      messages.stream()
          .skip(from)
          .limit(recordsAtOnce)
          .forEach(each -> taken.addAll(debezium ? envelope.unwrap(each) : List.of(each)));
      new MessageReader(fetch, nameOf(0), TextFormat.DEFAULT, false).read(taken);
      offsets.reach(log, StreamToken.START.advancedTo(0, taken.getLast().offset() + 1));
    }

    @Override
    public String logName() {
      return "log";
    }

    @Override
    public boolean startsAtEnd() {
      return false;
    }

    @Override
    public Duration minInterval() {
      return Duration.ZERO;
    }

    @Override
    public Optional<LogExtent> extent() {
      return Optional.of(
          new LogExtent("id", StreamToken.START, StreamToken.START.advancedTo(0, messages.size())));
    }
  }
}
