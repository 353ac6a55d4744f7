package dev.loadline.app.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.processor.internal.cluster.version.DatasetVersionCheck;
import dev.loadline.processor.internal.cluster.version.RollbackPolicy;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.port.memory.MemoryJournal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code check} beside a data folder on which a node has run. */
class CheckTest extends InShell {

  private static final String DATASET =
      """
      name: shop
      topics:
        prices: {csv: {path: "in/*.csv"}, table: Prices}
      watches:
        landing: {topics: prices}
      tables:
        Prices: {columns: {Item: string, Price: double}, key: [Item]}
      """;
  private static final String RETYPED = DATASET.replace("double", "string");

  @BeforeEach
  void startOnce() throws IOException {
    start(DATASET);
  }

  private void start(String text) throws IOException {
    Path file = write("loadline.yaml", text);
    write(".loadline/dataset", "shop\n");
    Definition dataset = Definition.of(DatasetFile.read(file, Map.of()).dataset());
    new DatasetVersionCheck(dataset, new MemoryJournal("shop").schemas(), request -> {})
        .declare(folder.resolve(".loadline"), RollbackPolicy.NEVER);
  }

  @Test
  void anUnchangedFileAddsNothing() {
    assertOnlyValid(run("check"));
  }

  @Test
  void newTablesAndColumnsAreNamed() throws IOException {
    write(
        "loadline.yaml",
        DATASET.replace("Price: double", "Curency: string, Price: double")
            + "  Shosp: {columns: {Shop: string}, key: [Shop]}\n");

    Result result = run("check");

    assertThat(result.status()).isEqualTo(ExitStatus.DONE);
    assertThat(result.out().lines().skip(1))
        .containsExactly("The next start:", "  adds column Prices.Curency", "  adds table Shosp");
    assertThat(run("check")).isEqualTo(result);
  }

  @Test
  void aChangeThatAStartWouldRefuseIsRefused() throws IOException {
    write("loadline.yaml", RETYPED);

    Result result = run("check");

    assertThat(result.status()).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains("the type of Prices.Price is stored as double, but declared as string");
  }

  @Test
  void aTriggerGoesOnlyIfItsTableIsFrozen() throws IOException {
    String items = DATASET + "  Items: {columns: {Item: string}, key: [Item]}\n";
    start(items + "triggers: {items: {distinct: {from: Prices, into: Items}}}\n");

    write("loadline.yaml", items);
    Result refused = run("check");
    assertThat(refused.status()).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(refused.err())
        .contains("nothing writes table Items without trigger items", "frozen: true");

    write("loadline.yaml", items.replace("Items: {", "Items: {frozen: true, "));
    assertOnlyValid(run("check"));
  }

  @Test
  void anotherFolderAnotherDatasetAndADamagedNoteHaveNoSay() throws IOException {
    write("loadline.yaml", RETYPED.replace("name: shop", "name: market"));
    assertOnlyValid(run("check"));

    write("loadline.yaml", RETYPED);
    assertOnlyValid(run("check", "--data-dir", folder.resolve("new")));

    write(".loadline/declared.json", "{");
    assertOnlyValid(run("check"));
  }

  private static void assertOnlyValid(Result result) {
    assertThat(result.status()).as(result.err()).isEqualTo(ExitStatus.DONE);
    assertThat(result.out()).hasLineCount(1).contains("is valid");
  }
}
