package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanVerbTest {

  private static final String DATASET =
      """
      name: shop
      tables:
        Items: {columns: {Item: string, Kind: string}, key: Item}
        Kinds: {columns: {Kind: string}, key: Kind}
        Sales: {columns: {Item: string}, key: Item}
        Shops: {columns: {Shop: string}, key: Shop}
      topics:
        sales: {inline: {}, table: Sales, after: items}
        items: {inline: {}, table: Items}
        shops: {inline: {}, table: Shops}
        hen: {inline: {}, table: Shops, after: egg}
        egg: {inline: {}, table: Shops, after: hen}
      aliases:
        eod: [sales, items, shops]
      triggers:
        kinds: {distinct: {from: Items, into: Kinds}}
      """;

  @TempDir Path folder;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @Test
  void showsTheStagesInOrderAndTouchesNothing() throws IOException {
    assertThat(plan("eod", "--format=table")).isEqualTo(ExitStatus.DONE);

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            stage  kind     name   inputs  outputs  strategy
                1  topic    items          Items    fetched in parallel
                1  topic    shops          Shops    fetched in parallel
                2  trigger  kinds  Items   Kinds    changed rows
                3  topic    sales          Sales    fetched alone
            """);
    assertThat(folder.resolve(".loadline")).doesNotExist();
  }

  @Test
  void jsonHasTheTablesAsLists() throws IOException {
    plan("sales", "--format=json");

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            {"stage":1,"kind":"topic","name":"sales","inputs":[],"outputs":["Sales"],\
            "strategy":"fetched alone"}
            """);
  }

  @Test
  void aCycleIsSpelledOut() throws IOException {
    assertThat(plan("hen", "egg")).isEqualTo(ExitStatus.FAILED);

    assertThat(out.toString(UTF_8)).isEmpty();
    assertThat(err.toString(UTF_8))
        .contains("topic hen waits for topic egg (as declared); topic egg waits for topic hen");
  }

  @Test
  void anUnknownTopicIsWrongUsage() throws IOException {
    assertThat(plan("items", "sale")).isEqualTo(ExitStatus.WRONG_USAGE);

    assertThat(err.toString(UTF_8)).contains("There is no topic \"sale\". Did you mean \"sales\"?");
  }

  private ExitStatus plan(String first, String second) throws IOException {
    Path file = Files.writeString(folder.resolve("loadline.yaml"), DATASET);
    Output output = new Output(out, Output.Kind.FILE);
    PrintStream errors = new PrintStream(err, true, UTF_8);
    return new Cli(new Console(InputStream.nullInputStream(), output, errors, Map.of()))
        .run("plan", first, second, "-c", file.toString());
  }
}
