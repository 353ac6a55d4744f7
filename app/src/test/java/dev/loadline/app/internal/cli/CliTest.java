package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.loadline.app.internal.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CliTest {

  private static final String DATASET =
      """
      name: shop
      tables:
        Prices: {columns: {Item: string}, key: [Item]}
      topics:
        prices: {inline: {}, table: Prices}
      """;

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          lod trades                           | There is no verb "lod". Did you mean "load"?
          undo                                 | Did you mean "restore"?
          tables                               | See: loadline --help
          -c x.yaml check                      | Options follow the verb
          load                                 | Missing required parameter: 'TOPIC'
          load trades --scop A=1               | no option "--scop". Did you mean "--scope"?
          query Trades Books                   | "Books" is one argument too many.
          load trades --scope A                | --scope: "A" is not a condition.
          unload trades --scope A!=1           | "A!=1" is not a condition.
          unload t --scope A=1 --scope A<2     | "A" has both a value and a bound.
          query T --where A<1 --where A<2      | --where: "A" has the bound < twice.
          load trades --max-rejects -1         | maxRejects
          load trades --timeout soon           | "soon" is not a time to wait.
          query Trades --limit -1              | --limit is a number of rows, 0 or more
          query Trades --format xml            | "xml" is not a format. Choose table, csv or json.
          query Trades --url localhost:8470    | "localhost:8470" is not a node's address.
          run --skip 41                        | "41" is not a position.
          run --http-port 70000                | "70000" is not a port.
          send absent.jsonl                    | The commands cannot be read: absent.jsonl
          status -c absent.yaml                | absent.yaml
          load t --file a.csv -c absent.yaml   | absent.yaml does not exist. Name it with -c.
          """)
  void aMistakeIsExplainedWithoutAStackTrace(String arguments, String message) {
    assertThat(run(arguments.split(" ", -1))).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(out.toString(UTF_8)).isEmpty();
    assertThat(err.toString(UTF_8)).contains(message).doesNotContain("Exception");
  }

  @Test
  void pauseAndResumeCheckTheirCommandBeforeTheyLookForANode() {
    for (String verb : List.of("pause", "resume")) {
      err.reset();
      assertThat(run(verb, "w".repeat(257))).isEqualTo(ExitStatus.WRONG_USAGE);
      assertThat(err.toString(UTF_8)).contains("has 257 characters, but may have at most 256.");
    }
  }

  @Test
  void helpIsData() {
    assertThat(run("--help")).isEqualTo(ExitStatus.DONE);
    assertThat(run("load", "--help")).isEqualTo(ExitStatus.DONE);
    assertThat(out.toString(UTF_8)).contains("  unload ", "Usage: loadline load", "--scope");
    assertThat(err.toString(UTF_8)).isEmpty();
  }

  @Test
  void checkSumsUpAValidFileAndTouchesNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("loadline.yaml"), DATASET);

    assertThat(run("check", "-c", file.toString())).isEqualTo(ExitStatus.DONE);
    assertThat(out.toString(UTF_8))
        .endsWith("is valid: the dataset shop has 1 table, 1 topic, 0 triggers and 1 segment.\n");
    assertThat(folder.resolve(".loadline")).doesNotExist();
  }

  @Test
  void everyOptionReachesTheCommand() {
    String command =
        command(
            "trades",
            "@books",
            "--id",
            "eod",
            "--scope",
            "Book=007",
            "--scope",
            "Book=a=b",
            "--scope",
            "Day >= 2026-01-01",
            "--scope",
            "Day<2026-02-01",
            "--dry-run",
            "--all",
            "--allow-empty",
            "--max-rejects",
            "3",
            "--actor",
            "ann",
            "--reason",
            "late");

    assertThat(command)
        .isEqualToIgnoringWhitespace(
            """
            {"id": "eod", "operation": "REPLACE", "topics": ["trades", "@books"],
             "scope": {"Book": ["007", "a=b"], "Day": {"gte": "2026-01-01", "lt": "2026-02-01"}},
             "dryRun": true, "all": true, "allowEmpty": true, "maxRejects": 3,
             "actor": "ann", "reason": "late"}
            """)
        .contains("\"2026-01-01\"");
  }

  @Test
  void aFileIsNamedFromTheDatasetFileEvenThroughALink() throws IOException {
    Path real = Files.createDirectories(folder.resolve("real/data")).getParent();
    Files.writeString(real.resolve("loadline.yaml"), DATASET);
    Path link = Files.createSymbolicLink(folder.resolve("link"), real);
    Path fromHere = Path.of("").toAbsolutePath().relativize(real.resolve("data/a.csv"));

    assertThat(command("t", "-c", link + "/loadline.yaml", "--file", fromHere.toString()))
        .contains("\"files\":[\"data/a.csv\"]");
  }

  @Test
  void anAddressWithoutANodeIsNamed() throws IOException {
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String url = "http://localhost:" + other.getAddress().getPort();
    other.start();
    try {
      assertThat(run("status", "--url", url)).isEqualTo(ExitStatus.WRONG_USAGE);
    } finally {
      other.stop(0);
    }

    assertThat(run("status", "--url", url)).isEqualTo(ExitStatus.NO_ANSWER);
    assertThat(err.toString(UTF_8))
        .containsSubsequence(url + " is not a Loadline node.", "No node answers at " + url);
  }

  private static String command(String... arguments) {
    Verbs.Entry replace = Verbs.named("replace");
    OperationVerb verb = (OperationVerb) replace.factory().get();
    Cli.parser(replace, verb).parseArgs(arguments);
    return new String(verb.command(), UTF_8);
  }

  private ExitStatus run(String... arguments) {
    Output output = new Output(out, Output.Kind.FILE);
    PrintStream errors = new PrintStream(err, true, UTF_8);
    return new Cli(new Console(InputStream.nullInputStream(), output, errors, Map.of()))
        .run(arguments);
  }
}
