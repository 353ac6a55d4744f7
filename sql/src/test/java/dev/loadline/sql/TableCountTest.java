package dev.loadline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import dev.loadline.store.Tables;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableCountTest {

  private static final Table ITEMS =
      Table.named("Items")
          .column("Id", ColumnType.INT)
          .column("Tag", ColumnType.INT)
          .key("Id")
          .build();

  private final List<String> calls = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT count(*) AS n FROM Items                              | 3 | count
          SELECT count(*) AS n FROM (SELECT Id + 1 FROM Items)         | 3 | count
          SELECT count(Tag) AS n FROM Items                            | 2 | iterator
          SELECT count(DISTINCT Tag) AS n FROM Items                   | 1 | iterator
          SELECT count(*) FILTER (WHERE Id > 1) AS n FROM Items        | 2 | iterator
          SELECT count(*) AS n FROM (SELECT Id FROM Items LIMIT 1)     | 1 | iterator
          """)
  void onlyTheCountOfAWholeTableReadsNoRows(String sql, long count, String call) {
    Topic items = Topic.named("items", Source.inline()).into("Items").build();
    List<Object> result = new ArrayList<>();
    try (TestLoader loader =
        TestLoader.of(Dataset.named("shop").addTable(ITEMS).addTopic(items).build())) {
      Row row = Row.of("Id", 1, "Tag", 7);
      loader.run(
          Command.load("items")
              .rows(row, row.with("Id", 2), row.with("Id", 3).with("Tag", null))
              .build());

      SqlQuery.prepare(sql, List.of(ITEMS))
          .run(
              recorded(loader),
              Instant.EPOCH,
              new SqlQuery.Limits(Duration.ofMinutes(1), 1),
              found -> result.add(found.get("n")));
    }

    assertThat(result).containsExactly(count);
    assertThat(calls).containsExactly(call);
  }

  private Tables recorded(Tables tables) {
    return new Tables() {
      @Override
      public Query query(String table) {
        return (Query)
            Proxy.newProxyInstance(
                Query.class.getClassLoader(),
                new Class<?>[] {Query.class},
                (proxy, method, arguments) -> {
                  calls.add(method.getName());
                  return method.invoke(tables.query(table), arguments);
                });
      }

      @Override
      public Optional<Row> find(String table, Object... key) {
        return tables.find(table, key);
      }
    };
  }
}
