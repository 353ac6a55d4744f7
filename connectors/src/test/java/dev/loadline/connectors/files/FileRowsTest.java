package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileRowsTest extends OnFiles {

  @Test
  void aRejectedRowHasItsFileLineColumnValueAndReason() {
    write("data/2026-01-05/trades.csv", "Id,Pv", "\"a", "b\",1", "c,\"12,5O\"", "d,1,2");
    start(trades().into("Trades"));

    assertThat(failure(ErrorCode.BAD_VALUE, loadMonday()))
        .startsWith("data/2026-01-05/trades.csv:4: Pv \"12,5O\" is not a double")
        .endsWith(
            "Nothing was loaded. It is the first of 2 bad rows. Fix them, or allow them with --max-rejects 2.");

    Outcome outcome = run(loadMonday().maxRejects(2));
    assertThat(outcome.status()).isEqualTo(Outcome.Status.OK_WITH_REJECTS);
    assertThat(outcome.errors())
        .extracting(
            LoadError::code, LoadError::file, LoadError::line, LoadError::column, LoadError::value)
        .containsExactly(
            tuple(ErrorCode.BAD_VALUE, "data/2026-01-05/trades.csv", 4L, "Pv", "12,5O"),
            tuple(ErrorCode.BAD_ROW, "data/2026-01-05/trades.csv", 5L, null, null));
    assertThat(rows()).containsExactly(trade(MON, "a\nb", 1));
  }

  @Test
  void aRejectKeepsItsWholeRowAsItWasWritten() {
    List<String> bad =
        List.of("\"c\r\nd\" ,x,\"é\"\"\"", "e,1", "a, 2.50 ,again", "Total,x,held", "Total,9,");
    write(
        "data/2026-01-05/trades.csv",
        "Id,Pv,Unread",
        "a,1,",
        bad.get(0),
        bad.get(1),
        bad.get(2),
        bad.get(3),
        "z,1,",
        bad.get(4));
    start(trades().into("Trades"));

    assertThat(loader.run(loadMonday().build()).errors()).extracting(LoadError::row).isEqualTo(bad);
    assertThat(run(loadMonday().maxRejects(5)).errors()).extracting(LoadError::row).isEqualTo(bad);
  }

  @Test
  void aFailedLoadListsItsFirstHundredBadRowsWithTheirTotal() {
    List<String> lines = new ArrayList<>(List.of("Id,Pv", "a,1", "a,2"));
    for (int i = 0; i < 40_000; i++) {
      lines.add("row" + i + (i % 100 == 0 ? ",x" : ",1"));
    }
    write("data/2026-01-05/trades.csv", lines.toArray(String[]::new));
    start(trades().into("Trades"));

    List<LoadError> errors = loader.run(loadMonday().build()).errors();

    assertThat(errors).hasSize(100);
    assertThat(errors.getFirst().message())
        .endsWith(
            "It is the first of 401 bad rows. Fix them, or allow them with --max-rejects 401.");
    assertThat(errors).extracting(LoadError::row).startsWith("a,2", "row0,x").endsWith("row9800,x");
    assertThat(run(loadMonday().maxRejects(401)).status())
        .isEqualTo(Outcome.Status.OK_WITH_REJECTS);
  }

  @Test
  void aFaultThatEndsTheReadingComesAfterTheBadRowsBeforeIt() {
    write("data/2026-01-05/trades.csv", "Id,Pv", "a,x", "b,y", "\"c,1");
    start(trades().into("Trades"));

    List<LoadError> errors = loader.run(loadMonday().build()).errors();

    assertThat(errors).extracting(LoadError::line).containsExactly(2L, 3L, 4L);
    assertThat(errors.getFirst().message())
        .endsWith("It is the first of at least 2 bad rows. Fix them.");
    assertThat(errors.getLast().message()).contains("never closed");
  }

  @Test
  void aKeyInTwoFilesIsABadRowThatNamesBoth() {
    writeRepeatedKey();
    start(trades().into("Trades"));

    assertThat(failure(ErrorCode.DUPLICATE_KEY, loadMonday()))
        .startsWith(
            "data/2026-01-05/2.csv:2: The key \"2026-01-05, a\" of Trades was already given at data/2026-01-05/1.csv:3");
  }

  @Test
  void theLastDuplicateGoesByFileNameAndThenLineAndEachFileHasItsCounts() {
    writeRepeatedKey();
    start(trades().into("Trades").keepLastDuplicate());

    Outcome outcome = run(loadMonday());

    assertThat(rows()).containsExactly(trade(MON, "a", 4), trade(MON, "b", 1));
    assertThat(outcome.sources())
        .extracting(
            Outcome.SourceCounts::file,
            Outcome.SourceCounts::read,
            Outcome.SourceCounts::loaded,
            Outcome.SourceCounts::superseded)
        .containsExactly(
            tuple("data/2026-01-05/1.csv", 2L, 1L, 1L), tuple("data/2026-01-05/2.csv", 2L, 1L, 1L));
  }

  @Test
  void twoColumnsThatStandForOneFailTheFile() {
    write("data/2026-01-05/trades.csv", "Id,Pv, pv", "a,1,2");
    start(trades().into("Trades"));

    assertThat(failure(ErrorCode.BAD_HEADER, loadMonday()))
        .contains("The columns \"Pv\" and \"pv\" stand for the same one.");
  }

  private void writeRepeatedKey() {
    write("data/2026-01-05/2.csv", "Pv,Id", "3,a", "4,a");
    write("data/2026-01-05/1.csv", "Id,Pv", "b,1", "a,2");
  }
}
