package dev.loadline.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** TPC-H's tables at one scale, as CSV files in a folder, and its queries. */
public record Tpch(Path folder) {

  public static final int QUERIES = 22;

  /** The scale of {@link #publishedAnswer}. */
  public static final double SCALE_OF_ANSWERS = 0.01;

  /** Generates the files that the parent folder lacks. */
  public static Tpch generate(Path parent, double scale) throws IOException {
    Tpch data = new Tpch(Files.createDirectories(parent.toAbsolutePath().resolve("tpch-" + scale)));
    for (ShapeTable table : tables()) {
      if (!Files.exists(data.file(table))) {
        Path part = data.folder.resolve(table.name() + ".part");
        write(TpchTable.getTable(table.name()), scale, part);
        Files.move(part, data.file(table));
      }
    }
    return data;
  }

  public static List<ShapeTable> tables() {
    return TpchTable.getTables().stream().map(Tpch::declaration).toList();
  }

  public Path file(ShapeTable table) {
    return folder.resolve(table.name() + ".csv");
  }

  /** The tables and topics of a dataset file. Each topic has its table's name. */
  public String datasetSections() {
    StringBuilder declared = new StringBuilder("tables:\n");
    StringBuilder topics = new StringBuilder("topics:\n");
    for (ShapeTable table : tables()) {
      declared.append(
          "  %s: {columns: {%s}, key: [%s]}\n"
              .formatted(
                  table.name(),
                  ShapeColumn.list(
                      table.columns(), column -> column.name() + ": " + column.type().loadline()),
                  ShapeColumn.list(table.key(), ShapeColumn::name)));
      topics.append(
          "  %s: {csv: {path: \"%s\"}, table: %1$s}\n".formatted(table.name(), file(table)));
    }
    return declared.append(topics).toString();
  }

  /** The query with this number, from 1, without what only Trino's dialect has. */
  public static String query(int number) throws IOException {
    return resource(number, "sql")
        .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
        .replaceAll("(?i)decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[-\\d]+')\\)", "DATE $1")
        .replaceAll("substr\\(", "substring(")
        .replace(";", "")
        .strip();
  }

  /** The cells that come with the generator. Averages are rounded, and a null is "null". */
  public static List<List<String>> publishedAnswer(int number) throws IOException {
    return resource(number, "result").lines().map(Tpch::cells).toList();
  }

  private static String resource(int number, String extension) throws IOException {
    String name = "queries/q%d.%s".formatted(number, extension);
    try (InputStream text = Objects.requireNonNull(TpchTable.class.getResourceAsStream(name))) {
      return new String(text.readAllBytes(), UTF_8).replaceFirst("--.*\n", "");
    }
  }

  private static List<String> cells(String line) {
    return List.of(line.replaceFirst("\\|$", "").split("\\|", -1));
  }

  private static ShapeTable declaration(TpchTable<?> table) {
    List<ShapeColumn> columns = new ArrayList<>();
    for (TpchColumn<?> column : table.getColumns()) {
      ShapeColumn.Type type =
          switch (column.getType().getBase()) {
            case IDENTIFIER -> ShapeColumn.Type.LONG;
            case INTEGER -> ShapeColumn.Type.INT;
            case DOUBLE -> ShapeColumn.Type.MONEY;
            case DATE -> ShapeColumn.Type.DATE;
            case VARCHAR -> ShapeColumn.Type.STRING;
          };
      boolean isSecondOfKey = column.getColumnName().equals("l_linenumber");
      columns.add(
          isSecondOfKey ? 1 : columns.size(), new ShapeColumn(column.getColumnName(), type));
    }
    String name = table.getTableName();
    return new ShapeTable(name, columns, List.of("lineitem", "partsupp").contains(name) ? 2 : 1);
  }

  private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Path file)
      throws IOException {
    try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file)) {
      csv.writeRecord(table.getColumns().stream().map(TpchColumn::getColumnName).toList());
      for (E row : table.createGenerator(scale, 1, 1)) {
        // Spaces around a comment would not survive every reader of CSV alike.
        csv.writeRecord(cells(row.toLine()).stream().map(String::strip).toList());
      }
    }
  }
}
