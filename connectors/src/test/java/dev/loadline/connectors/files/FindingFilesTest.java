package dev.loadline.connectors.files;

import static dev.loadline.processor.command.ErrorCode.BAD_SCOPE;
import static dev.loadline.processor.command.ErrorCode.NO_FILES;
import static dev.loadline.processor.command.ErrorCode.OUT_OF_SCOPE;
import static dev.loadline.processor.command.ErrorCode.SOURCE_FAILED;
import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static dev.loadline.store.ColumnType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.loadline.processor.command.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingFilesTest {

  private static final LocalDate FIFTH = LocalDate.of(2026, 1, 5);

  @TempDir Path folder;

  @Test
  void wildcardsMatchInNameOrderAndSkipTemporaryNames() {
    create("d/b.csv", "d/a.csv", "d/ab.csv", "d/x/y/c.csv", "d/dir.csv/e.txt");
    create("d/.a.csv", "d/~$a.csv", "d/a.csv.part", "d/.git/f.csv", "d/x.tmp/g.csv");

    assertThat(at("d/?.csv").fileNames()).containsExactly("d/a.csv", "d/b.csv");
    assertThat(at("./d/a*").fileNames()).containsExactly("d/a.csv", "d/ab.csv");
    assertThat(at("d/**/*.csv").fileNames())
        .containsExactly("d/a.csv", "d/ab.csv", "d/b.csv", "d/x/y/c.csv");
    assertThat(at("d/x/**").fileNames()).containsExactly("d/x/y/c.csv");
    assertThat(at("d/*.part").fileNames()).containsExactly("d/a.csv.part");
  }

  @Test
  void anAbsolutePatternKeepsItsNamesOnlyOutsideTheBaseFolder() {
    create("d/a.csv");
    CsvSource elsewhere = CsvSource.at(folder.resolve("base"), folder + "/d/*.csv");

    assertThat(at(folder + "/d/*.csv").fileNames()).containsExactly("d/a.csv");
    assertThat(new RecordingFetch(elsewhere).fileNames()).containsExactly(folder + "/d/a.csv");
  }

  @Test
  void theScopeChoosesByValueListOrRange() {
    create("d/2026-01-04/t.csv", "d/2026-01-05/t.csv", "d/2026-01-06/t.csv", "d/old/t.csv");

    assertThat(days().where("Day", FIFTH).pathValues()).containsExactly(Map.of("Day", FIFTH));
    assertThat(days().where("Day", "2026-01-06", "2026-01-04").fileNames())
        .containsExactly("d/2026-01-04/t.csv", "d/2026-01-06/t.csv");
    assertThat(days().within("Day", new Scope.Range(null, FIFTH, null, null)).fileNames())
        .containsExactly("d/2026-01-05/t.csv", "d/2026-01-06/t.csv");
    assertThat(days().fileNames()).hasSize(3);
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "t-{Day:yyyyMMdd}.csv, t-20260105.csv",
    "{Day:yyyy}/{Day:MM}/{Day:dd}/*.csv, 2026/01/05/t.csv",
    "{Day:yyyy/M/d}.csv, 2026/1/5.csv",
    "{Day:yyyy}/{Day}.csv, 2026/2026-01-05.csv",
    "**/*{Day:ddMMMyy}.csv, a/b/t05JAN26.csv",
    "{Day:yyyyMMdd_HHmm}.csv, 20260105_1730.csv"
  })
  void datesHaveLayouts(String pattern, String file) {
    create(file);
    List<Map<String, Object>> fifth = List.of(Map.of("Day", FIFTH));

    assertThat(at(pattern).column("Day", DATE).pathValues()).isEqualTo(fifth);
    assertThat(at(pattern).column("Day", DATE).where("Day", FIFTH).pathValues()).isEqualTo(fifth);
    assertThat(at(pattern).column("Day", DATE).where("Day", "2026-01-06").failure(NO_FILES))
        .startsWith("No file matches");
  }

  @Test
  void aLayoutGivesAPlaceholderItsType() {
    assertThat(CsvSource.at(folder, "{A}/{B:yyyyMMdd}/{C:yyyyMMddHH}.csv").build().placeholders())
        .isEqualTo(Map.of("A", STRING, "B", DATE, "C", TIMESTAMP));
    assertThat(at("{B:yyyyMMdd}.csv").column("B", INT).failure(SOURCE_FAILED))
        .startsWith("The path gives B a date format, but its column's type is int.");
  }

  @Test
  void numbersMatchByValue() {
    create("run07.csv", "run70.csv");

    assertThat(at("run{N}*.csv").column("N", INT).where("N", 7).fileNames())
        .containsExactly("run07.csv");
  }

  @Test
  void aRepeatedPlaceholderHasOneValue() {
    create("A/A_1.csv", "A/B_1.csv");

    assertThat(at("{Book}/{Book}_*.csv").fileNames()).containsExactly("A/A_1.csv");
  }

  @Test
  void aPathWhoseValuesAreUnclearFailsOnlyWhereItMayCount() {
    create("FX_SPOT_1.csv", "d/2026-02-30/t.csv", "d/2026-01-05/t.csv");

    assertThat(at("{Book}_*.csv").failure(SOURCE_FAILED))
        .startsWith("\"FX_SPOT_1.csv\" could have \"FX_SPOT\" or \"FX\" as its Book.");
    assertThat(at("{Book}_*.csv").where("Book", "FX_SPOT").fileNames()).hasSize(1);
    assertThat(days().failure(SOURCE_FAILED))
        .startsWith(
            "\"d/2026-02-30/t.csv\" has \"2026-02-30\" as its Day, which is no valid date.");
    assertThat(days().where("Day", FIFTH).fileNames()).hasSize(1);
  }

  @Test
  void eachListedValueNeedsAFileUnlessTheTopicIsOptional() {
    create("d/2026-01-05/t.csv", "A/1.csv", "A/2.csv", "B/1.csv");

    assertThat(days().where("Day", FIFTH, "2026-01-06").failure(NO_FILES))
        .startsWith("No file matches \"d/2026-01-06/*.csv\".");
    assertThat(
            at("{Book}/{Run}.csv").where("Book", "A", "B").where("Run", "1", "2").failure(NO_FILES))
        .startsWith("No file matches \"B/2.csv\".");
    assertThat(days().where("Day", "2026-01-06").asOptional().fileNames()).isEmpty();
  }

  @Test
  void aMissingFolderIsNoEmptyDay() {
    assertThat(days().where("Day", FIFTH).asOptional().failure(NO_FILES))
        .contains("since there is no folder \"" + folder + "/d\".");
  }

  @Test
  void scopeValuesAreLiteral() {
    create("d/A/t.csv", "d/(.*/t.csv");

    assertThat(at("d/{Book}/*.csv").where("Book", "*").failure(NO_FILES)).contains("d/*/*.csv");
    assertThat(at("d/{Book}/*.csv").where("Book", "(.*").fileNames())
        .containsExactly("d/(.*/t.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "", "../other", "a\\b", "a\0"})
  void aScopeValueIsOneName(String value) {
    create("d/t.csv", "other/t.csv", "t.csv");

    assertThat(at("d/{Book}/t.csv").where("Book", value).failure(BAD_SCOPE))
        .startsWith("Book cannot be ");
  }

  @Test
  void nothingLeadsOutsideTheTopicsFolder() throws IOException {
    create("d/A/t.csv", "other/t.csv");
    Files.createSymbolicLink(folder.resolve("d/out"), folder.resolve("other"));
    Files.createSymbolicLink(folder.resolve("d/in"), folder.resolve("d/A"));
    Files.createSymbolicLink(folder.resolve("d/link.csv"), folder.resolve("other/t.csv"));
    String outside = "leads outside the topic's folder, \"d\".";

    assertThat(at("d/{Book}/*.csv").where("Book", "in").fileNames()).containsExactly("d/in/t.csv");
    assertThat(at("d/{Book}/*.csv").where("Book", "out").failure(SOURCE_FAILED)).contains(outside);
    assertThat(at("d/*.csv").failure(SOURCE_FAILED)).contains(outside);
    assertThat(at("d/**/t.csv").failure(SOURCE_FAILED)).contains(outside);
    assertThat(at("d/link.csv").fileNames()).containsExactly("d/link.csv");
    for (String name :
        List.of("d/../other/t.csv", folder + "/other/t.csv", "d/link.csv", "d/out/absent.csv")) {
      assertThat(at("d/*.csv").naming(name).failure(BAD_SCOPE)).contains(outside);
    }
  }

  @Test
  void aLinkToNothingIsAnError() throws IOException {
    Files.createSymbolicLink(folder.resolve("t.csv"), folder.resolve("gone"));

    assertThat(at("*.csv").asOptional().failure(SOURCE_FAILED))
        .isEqualTo("\"t.csv\" cannot be read: it is gone, or is a link to nothing.");
  }

  @Test
  void namedFilesReplaceTheSearch() {
    create("d/2026-01-05/a.csv", "d/2026-01-05/b.csv", "d/2026-01-05/c.txt", "d/late.csv");

    assertThat(
            days()
                .naming("d/2026-01-05/c.txt", "d/2026-01-05/a.csv", "./d/2026-01-05/a.csv")
                .fileNames())
        .containsExactly("d/2026-01-05/a.csv", "d/2026-01-05/c.txt");
    assertThat(days().where("Day", FIFTH).naming("d/late.csv").pathValues())
        .containsExactly(Map.of("Day", FIFTH));
    assertThat(days().naming("d/late.csv").failure(BAD_SCOPE))
        .startsWith("\"d/late.csv\" does not fit \"d/{Day}/*.csv\", so its Day is unknown.");
    assertThat(days().asOptional().naming("d/none.csv").failure(NO_FILES))
        .startsWith("\"d/none.csv\" is not a file.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"d/2026-01-05/a.csv", "d/2026-01-05/a.txt"})
  void aNamedFileMustAgreeWithTheScope(String file) {
    create(file);

    assertThat(days().where("Day", "2026-01-06").naming(file).failure(OUT_OF_SCOPE))
        .contains("has \"2026-01-05\" as its Day, but the scope is Day");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource({
    "data/, End it with a file's name",
    "data\\t.csv, It has a backslash",
    "{Day/t.csv, Its braces do not pair up",
    "'t.{csv,txt}', is not a placeholder like {Book}",
    "**.csv, ** stands alone",
    "*/../t.csv, Only its fixed folders",
    "{Day:YYYYMMdd}.csv, \"YYYY\" is no part of a date format",
    "{Day:yyyymmdd}.csv, 'must together spell a year, a month and a day'"
  })
  void refusesABadPattern(String pattern, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CsvSource.at(folder, pattern))
        .withMessageStartingWith("The path \"" + pattern + "\" is not valid.")
        .withMessageContaining(fault);
  }

  private RecordingFetch days() {
    return at("d/{Day}/*.csv").column("Day", DATE);
  }

  private RecordingFetch at(String pattern) {
    return new RecordingFetch(CsvSource.at(folder, pattern));
  }

  private void create(String... names) {
    List.of(names).forEach(name -> RecordingFetch.write(folder, name, "a\n1\n"));
  }
}
