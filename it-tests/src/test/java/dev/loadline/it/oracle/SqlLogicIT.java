package dev.loadline.it.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.SqlQuery;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries of sqllogictest's scripts, with the answers that the scripts record. Of those that apply
 * to PostgreSQL, {@code -Dsqllogic.queries} are taken from each, evenly spread.
 */
class SqlLogicIT {

  private static final int QUERIES = Integer.getInteger("sqllogic.queries", 15);
  private static final SqlQuery.Limits LIMITS =
      new SqlQuery.Limits(Duration.ofMinutes(1), 1_000_000);
  private static final Pattern CREATE = Pattern.compile("(?s)CREATE TABLE (\\w+)\\((.*)\\)");
  private static final Pattern INSERT =
      Pattern.compile(
          "INSERT INTO (\\w+)(?:\\((.*?)\\))? (?:VALUES\\((.*)\\)|SELECT \\* FROM (\\w+))");

  /** The scripts' tables need no key, so each is stored with this one, and read through a WITH. */
  private static final String KEY = "place";

  private final Map<String, Map<String, ColumnType>> columns = new LinkedHashMap<>();
  private final Map<String, List<Row>> rows = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select1",
        "select2",
        "select3",
        "select4",
        "select5",
        "random/select/slt_good_0",
        "random/aggregates/slt_good_0",
        "random/groupby/slt_good_0",
        "random/expr/slt_good_0",
        "index/between/10/slt_good_0",
        "index/in/10/slt_good_0",
        "index/orderby_nosort/10/slt_good_0"
      })
  void loadlineGivesTheRecordedAnswers(String script) throws Exception {
    List<List<String>> queries = new ArrayList<>();
    for (List<String> record : records(script)) {
      if (record.getFirst().startsWith("query")) {
        queries.add(record);
      } else if (record.getFirst().startsWith("statement ok")) {
        apply(String.join("\n", record.subList(1, record.size())));
      }
    }
    assertThat(queries).hasSizeGreaterThan(500);
    Dataset dataset = dataset();
    List<String> wrong = new ArrayList<>();
    try (TestLoader loader = TestLoader.of(dataset)) {
      rows.forEach(loader::supply);
      assertThat(loader.run(Command.load(rows.keySet().toArray(String[]::new)).build()).errors())
          .isEmpty();
      int count = Math.min(QUERIES, queries.size());
      for (int i = 0; i < count; i++) {
        List<String> record = queries.get((int) ((long) i * queries.size() / count));
        int end = record.contains("----") ? record.indexOf("----") : record.size();
        String sql = String.join(" ", record.subList(1, end));
        List<String> expected = record.subList(Math.min(end + 1, record.size()), record.size());
        try {
          List<Row> found = new ArrayList<>();
          SqlQuery.prepare(withTables(sql), dataset.tables())
              .run(loader, Instant.EPOCH, LIMITS, found::add);
          List<String> values = values(found, record.getFirst().split(" ", -1));
          if (!values.equals(expected) && !List.of(hashed(values)).equals(expected)) {
            wrong.add(sql + " gives " + values.stream().limit(9).toList() + ", not " + expected);
          }
        } catch (SqlException e) {
          wrong.add(sql + " fails: " + e.getMessage());
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  /** Each without its comments and conditions. */
  private static List<List<String>> records(String script) throws IOException {
    try (InputStream text = SqlLogicIT.class.getResourceAsStream("/test/" + script + ".test")) {
      return Arrays.stream(
              new String(requireNonNull(text).readAllBytes(), UTF_8).split("(\r?\n){2,}", -1))
          .filter(record -> !record.contains("skipif postgresql") && !record.contains("onlyif"))
          .map(record -> record.lines().filter(line -> !line.matches("(#|skipif).*")).toList())
          .filter(record -> !record.isEmpty())
          .toList();
    }
  }

  private void apply(String statement) {
    Matcher create = CREATE.matcher(statement);
    Matcher insert = INSERT.matcher(statement);
    if (create.matches()) {
      Map<String, ColumnType> types = new LinkedHashMap<>();
      for (String column : create.group(2).split(",", -1)) {
        types.put(
            column.strip().split(" ", -1)[0],
            column.contains("INTEGER")
                ? ColumnType.INT
                : column.contains("FLOAT") ? ColumnType.DOUBLE : ColumnType.STRING);
      }
      columns.put(create.group(1), types);
      rows.put(create.group(1), new ArrayList<>());
    } else if (insert.matches() && insert.group(4) != null) {
      rows.get(insert.group(1)).addAll(rows.get(insert.group(4)));
    } else if (insert.matches()) {
      List<String> names =
          insert.group(2) == null
              ? List.copyOf(columns.get(insert.group(1)).keySet())
              : List.of(insert.group(2).split(",", -1));
      String[] cells = insert.group(3).split(",", -1);
      Map<String, @Nullable Object> row = new HashMap<>();
      for (int i = 0; i < cells.length; i++) {
        row.put(names.get(i), cells[i].equals("NULL") ? null : cells[i].replace("'", ""));
      }
      row.put(KEY, rows.get(insert.group(1)).size());
      rows.get(insert.group(1)).add(Row.from(row));
    } else {
      assertThat(statement).matches("(?s)CREATE (UNIQUE )?INDEX.*");
    }
  }

  private Dataset dataset() {
    DatasetBuilder dataset = Dataset.named("sqllogic");
    columns.forEach(
        (name, types) -> {
          Table.Builder table = Table.named("stored_" + name).column(KEY, ColumnType.INT).key(KEY);
          types.forEach(table::column);
          dataset.addTable(table.build());
          dataset.addTopic(Topic.named(name, Source.inline()).into("stored_" + name).build());
        });
    return dataset.build();
  }

  private String withTables(String sql) {
    List<String> words = List.of(sql.split("\\W+", -1));
    String tables =
        columns.keySet().stream()
            .filter(words::contains)
            .map(name -> "%1$s AS (SELECT * EXCLUDE (%2$s) FROM stored_%1$s)".formatted(name, KEY))
            .collect(joining(", "));
    return tables.isEmpty() ? sql : "WITH " + tables + " " + sql;
  }

  /**
   * @param header "query", a letter for each column's type, and how to sort
   */
  private static List<String> values(List<Row> found, String[] header) {
    List<String[]> lines = new ArrayList<>();
    for (Row row : found) {
      String[] line = new String[row.columns().size()];
      Arrays.setAll(line, i -> text(row.get(row.columns().get(i)), header[1].charAt(i)));
      lines.add(line);
    }
    if (header[2].equals("rowsort")) {
      lines.sort(Arrays::compare);
    }
    List<String> values = lines.stream().flatMap(Arrays::stream).toList();
    return header[2].equals("valuesort") ? values.stream().sorted().toList() : values;
  }

  private static String text(@Nullable Object value, char type) {
    return switch (value) {
      case null -> "NULL";
      case Number number when type == 'I' -> String.valueOf(number.longValue());
      case Number number when type == 'R' ->
          String.format(Locale.ROOT, "%.3f", number.doubleValue());
      default -> value.toString();
    };
  }

  private static String hashed(List<String> values) throws NoSuchAlgorithmException {
    byte[] text = values.stream().map(value -> value + "\n").collect(joining()).getBytes(UTF_8);
    return "%s values hashing to %s"
        .formatted(
            values.size(), HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text)));
  }
}
