package dev.loadline.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadline.bench.contender.Minio;
import dev.loadline.bench.contender.PostgresContender;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs every job at a tiny size, on real systems. It judges no time. */
@Timeout(900)
@Execution(ExecutionMode.CONCURRENT)
class BenchmarkIT {

  private static final String FIGURE = " +\\d+\\.\\d\\d ";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          updates  | wide   | times the speed of: Kafka Streams
          updates_ids,updates_join | trades | times the speed of: Kafka Streams
          latency  | trades | times the time of: Bare Kafka round trip
          large    | trades | times the time of: 600 rows
          history  | trades | times the time of: Empty store
          restart  | trades | times the time of: Empty store
          rebuild  | trades | times the speed of: Loading from CSV
          backup   | trades | times the speed of: Loading from CSV
          read     | vectors | times the speed of: SQLite
          segments | trades | times the speed of: One segment
          feed     | wide   | times the time of: No feed
          changes  | trades | times the time of: No feed
          queries  | trades | times the time of: DuckDB, less 25 ms
          triggers | trades | times the speed of: DuckDB, no key
          past     | trades | times the time of: Loading that day
          kafka    | trades | times the speed of: Kafka Streams
          export   | wide   | times the time of: DuckDB, for loadline sql
          """)
  void aJobGetsTheRightAnswersAndARatio(String job, String shape, String ratio) {
    String report = tiny("--jobs=" + job, "--shape=" + shape, "--scratch=" + folder);

    assertThat(report).contains("Every answer was right.").containsPattern(FIGURE + ratio);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theJobsOfADayShareTheirNodesAndTakeTurnsWithABaseline() {
    String report =
        tiny(
            "--jobs=load,replace,gzip,parquet,jsonl,calculate,onwrite,channels,journal,first",
            "--shape=vectors",
            "--baseline=../loadline",
            "--inputs=" + folder);

    String summary = report.substring(report.indexOf("== Summary"));
    assertThat(summary.lines())
        .filteredOn(line -> line.matches(FIGURE + "times the speed of: DuckDB, no key.*"))
        .hasSize(9);
    assertThat(summary)
        .containsPattern(FIGURE + "times the speed of: Baseline")
        .containsPattern(FIGURE + "times the time of: A warm load")
        .contains("1.00 times the size of: Baseline | must (at most 0.8): MISSED");
    assertThat(report).containsOnlyOnce("\nLoadline: ");
    assertThat(folder).isDirectoryRecursivelyContaining("glob:**.parquet");
  }

  @Test
  void postgresIsAPeerAndASource() {
    assumeTrue(
        PostgresContender.installed().isPresent()
            || System.getenv("LOADLINE_REQUIRE_POSTGRES") != null,
        "PostgreSQL's server is not installed. On Debian: apt-get install postgresql.");

    assertThat(tiny("--jobs=keyed,postgres,replica", "--shape=wide"))
        .contains("synchronous_commit=on")
        .containsPattern(FIGURE + "times the speed of: PostgreSQL COPY")
        .containsPattern(FIGURE + "times the speed of: DuckDB, primary key, MERGE")
        .containsPattern(FIGURE + "times the speed of: Reading through JDBC")
        .containsPattern("into a replica\n" + FIGURE + "times the speed of: PostgreSQL COPY");
    assertThat(tiny("--jobs=wire")).containsPattern(FIGURE + "times the time of: PostgreSQL");
  }

  @Test
  void s3IsASource() {
    assumeTrue(Minio.isInstalled(), "There is no minio on the PATH.");

    assertThat(tiny("--jobs=s3")).containsPattern(FIGURE + "times the time of: Downloading");
  }

  @Test
  void aLoadWithoutPostgresSaysSoAndCanBeRecorded() throws Exception {
    assumeTrue(System.getenv("LOADLINE_REQUIRE_POSTGRES") == null, "PostgreSQL is required.");

    String report =
        tiny("--jobs=keyed", "--shape=trades", "--postgres=" + folder, "--record=" + folder);

    assertThat(report)
        .contains(
            "Skipped: PostgreSQL's server was not found.",
            "PostgreSQL COPY | must (at least 5): not measured")
        .containsPattern(FIGURE + "times the speed of: DuckDB, primary key");
    try (RecordingFile recording =
        new RecordingFile(folder.resolve("keyed-trades-1-loadline.jfr"))) {
      assertThat(recording.hasMoreEvents()).isTrue();
    }
  }

  @Test
  void aNodeThatCannotStartFailsItsJobWithItsLog() {
    assertThat(run(1, "--jobs=load", "--launcher=../loadline", "--node-options=-XX:+Nonsense"))
        .contains("load, trades: FAILED.", "load, wide: FAILED.", "Unrecognized VM option")
        .doesNotContain("Every answer was right.");
  }

  @Test
  void tooFewRowsAreRefused() {
    assertThat(run(2, "--rows=9")).contains("'9' is not a whole number from 10 to 100000000");
  }

  private static String tiny(String... arguments) {
    Stream<String> sizes =
        Stream.of(
            "--launcher=../loadline",
            "--node-options=" + System.getenv().getOrDefault("LOADLINE_JAVA_OPTS", ""),
            "--rows=600",
            "--days=2",
            "--commands=20",
            "--warm-ups=1",
            "--rounds=1");
    return run(0, Stream.concat(sizes, Stream.of(arguments)).toArray(String[]::new));
  }

  private static String run(int expectedStatus, String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int status = Benchmark.commandLine().setOut(out).setErr(out).execute(arguments);
    assertThat(status).as(text.toString()).isEqualTo(expectedStatus);
    return text.toString();
  }
}
