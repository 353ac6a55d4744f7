package dev.loadline.app.internal.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.batch.Vector;
import dev.loadline.store.internal.parallel.WorkerPool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExportTest {

  /** A type, DuckDB's name for it, and values as text. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Sample(String type, String inDuckDb, Object... values) {}

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("string", "VARCHAR", "=1+1", " é\n\"x\", ", ""),
          new Sample("int", "INTEGER", "-2147483648", "0", "7"),
          new Sample("long", "BIGINT", "9223372036854775807", "-1", "7"),
          new Sample("double", "DOUBLE", "1e-300", "-0.1", "123456789.125"),
          new Sample("boolean", "BOOLEAN", "true", "false", "true"),
          new Sample("decimal(4,2)", "DECIMAL(4,2)", "-99.99", "0.10", "1.00"),
          new Sample(
              "decimal(38,4)", "DECIMAL(38,4)", "-" + "9".repeat(34) + ".9999", "0.0001", "-1"),
          new Sample("decimal(38,2)", "DECIMAL(38,2)", "-0.01", "1", "-99.99"),
          new Sample("date", "DATE", "0001-01-01", "2026-01-05", "9999-12-31"),
          new Sample(
              "timestamp",
              "TIMESTAMP",
              "0001-01-01T00:00:00",
              "1969-12-31T23:59:59.999999",
              "9999-12-31T23:59:59"),
          new Sample(
              "timestamp",
              "TIMESTAMP_NS",
              "2026-01-05T10:00:00.123456789",
              "1969-12-31T23:59:59.000000001",
              "2026-01-05T00:00:00"),
          new Sample(
              "instant",
              "TIMESTAMP WITH TIME ZONE",
              "2026-01-05T10:00:00.123456Z",
              "1901-01-01T00:00:00Z",
              "1970-01-01T00:00:00Z"),
          new Sample(
              "double[]",
              "DOUBLE[]",
              new double[] {1.5, -2e-9},
              new double[] {},
              new double[] {3}));

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "JSONL", "RAW_CSV"})
  void everyTypeReadsBackEqualInDuckDb(FileType type) throws Exception {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duckDb.createStatement()) {
      sql.execute("SET autoinstall_known_extensions = false");
      for (Sample sample : SAMPLES) {
        List<Object> values = new ArrayList<>(List.of(sample.values()));
        values.add(1, null);
        Path file = export(type, sample.type(), List.of(values, values));
        String cast = "::" + sample.inDuckDb();
        String read =
            switch (type) {
              case PARQUET -> "SELECT x FROM '%s'".formatted(file);
              case JSONL ->
                  "SELECT x FROM read_json('%s', columns = {x: '%s'})"
                      .formatted(file, sample.inDuckDb());
              default ->
                  "SELECT (%s)%s AS x FROM read_csv('%s', all_varchar = true, header = true, allow_quoted_nulls = false)"
                      .formatted(
                          sample.type().equals("double[]")
                              ? "'[' || replace(x, ';', ',') || ']'"
                              : "x",
                          cast,
                          file);
            };
        String expected =
            values.stream()
                .map(v -> v instanceof double[] vector ? Arrays.toString(vector) : v)
                .map(v -> (v == null ? "NULL" : "'" + v + "'") + cast)
                .collect(Collectors.joining(", "));
        try (ResultSet answer =
            sql.executeQuery(
                "SELECT any_value(typeof(x)), list(x)::text, [%s, %1$s]::text FROM (%s)"
                    .formatted(expected, read))) {
          answer.next();
          assertThat(answer.getString(1)).isEqualTo(sample.inDuckDb());
          assertThat(answer.getString(2)).isEqualTo(answer.getString(3));
        }
      }
    }
  }

  @Test
  void aTimeThatParquetWouldRoundIsRefused() {
    List<Object> both = List.of("2026-01-05T10:00:00.000000001", "9999-12-31T00:00:00");

    assertThatThrownBy(() -> export(FileType.PARQUET, "timestamp", List.of(both)))
        .hasMessageStartingWith("9999-12-31T00:00:00 in column x is too far from today");
  }

  @Test
  void aWorkbookKeepsTextAsTextAndChangesNoValue() throws IOException {
    assertThat(cells("string", "=1+1", " a ", "007", "a\u0001_x0041_"))
        .containsExactly("STRING =1+1", "STRING  a ", "STRING 007", "STRING a_x0001__x005F_x0041_");
    assertThat(cells("long", "999999999999999", "1234567890123456"))
        .containsExactly("NUMBER 999999999999999", "STRING 1234567890123456");
    assertThat(cells("decimal(30,10)", "1234567.5", "1234567.0000000001"))
        .containsExactly("NUMBER 1234567.5000000000", "STRING 1234567.0000000001");
    assertThat(cells("date", "1900-03-01", "1900-02-28"))
        .containsExactly("NUMBER 61.0", "STRING 1900-02-28");
    assertThat(cells("double", 0.5, Double.NaN)).containsExactly("NUMBER 0.5", "STRING NaN");
  }

  @Test
  void aWorkbookRefusesWhatASheetCannotHold() {
    assertThatThrownBy(() -> cells("string", "x".repeat(32_768)))
        .hasMessageStartingWith("Row 1 has 32768 characters in column x");
    List<List<Object>> batches = Collections.nCopies(64, Collections.nCopies(1 << 14, null));
    assertThatThrownBy(() -> export(FileType.XLSX, "int", batches))
        .hasMessageStartingWith("A workbook holds 1048575 rows below its header");
  }

  private List<String> cells(String type, Object... values) throws IOException {
    Path file = export(FileType.XLSX, type, List.of(List.of(values)));
    try (ReadableWorkbook book = new ReadableWorkbook(file.toFile())) {
      return book.getFirstSheet().read().stream()
          .skip(1)
          .map(row -> row.getCell(0).getType() + " " + row.getCell(0).getValue())
          .toList();
    }
  }

  private Path export(FileType type, String columnType, List<List<Object>> batches)
      throws IOException {
    Column column = new Column("x", ColumnType.parse(columnType), true);
    Iterator<Batch> each =
        batches.stream()
            .map(
                values -> {
                  // A query's vectors may have fewer digits than its columns.
                  Vector cells =
                      new Vector(
                          ColumnType.parse(columnType.replace("38,2", "4,2")), values.size());
                  values.forEach(cells::value);
                  return Batch.of(new Vector[] {cells}, null);
                })
            .iterator();
    Path file = Files.createTempFile(folder, "rows", "." + type.ending());
    try (OutputStream out = Files.newOutputStream(file)) {
      new Export(type, List.of(column), () -> each.hasNext() ? each.next() : null, WorkerPool.ALONE)
          .writeTo((bytes, length, rows) -> out.write(bytes, 0, length));
    }
    return file;
  }
}
