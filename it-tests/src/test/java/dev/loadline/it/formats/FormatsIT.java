package dev.loadline.it.formats;

import static dev.loadline.it.formats.FormatFixture.MON;
import static dev.loadline.it.formats.FormatFixture.PLAIN_ROWS;
import static dev.loadline.it.formats.FormatFixture.TUE;
import static dev.loadline.it.formats.FormatFixture.WED;
import static dev.loadline.it.formats.FormatFixture.plain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.history.snapshot.SnapshotRepository;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.JournalPosition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.Row;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Files of each released format, which every later release must open. If a test here fails, mend
 * the code.
 */
class FormatsIT {

  @TempDir Path work;
  private MemoryNode node;

  @AfterEach
  void closeNode() {
    if (node != null) {
      node.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theJournalAloneGivesTheTablesAndCanBeReplayed(ReleasedFiles format) throws IOException {
    node = format.nodeIn(work);
    assertStartsAndGoesOn();
    List<Row> totals = node.rows("Totals");
    assertThat(node.run(Command.replayFrom("start")).status()).isEqualTo(Outcome.Status.OK);
    assertThat(node.rows("Totals")).isEqualTo(totals);
  }

  @ParameterizedTest
  @EnumSource
  void theStoreOpensWithNothingLeftOfTheJournal(ReleasedFiles format) throws IOException {
    node = format.nodeIn(work);
    format.unpack("store", work);
    node.journal.trim(0, node.journal.records(0).getLast().offset() + 1);

    assertStartsAndGoesOn();
  }

  @ParameterizedTest
  @EnumSource
  void theSnapshotOpensWithOnlyTheJournalsTail(ReleasedFiles format) throws IOException {
    node = format.nodeIn(work);
    format.unpack("snapshots", work);
    SnapshotRepository repository =
        new SnapshotRepository(work.resolve("snapshots"), "fixture", node.journal.identity(), 0);
    node.journal.trim(0, repository.contents().snapshots().getFirst().place().offset());

    assertStartsAndGoesOn();
    assertThat(node.verify().findings()).isEmpty();
  }

  @Test
  void theGeneratorStillWritesEveryKindOfStep(@TempDir Path scratchFolder) throws IOException {
    Path today = Files.createDirectory(scratchFolder.resolve("today"));
    FormatFixture.write(today, scratchFolder);
    Set<Step.Kind> kinds = EnumSet.noneOf(Step.Kind.class);
    var commits =
        new CommitReader(
            FixtureFiles.read(today.resolve("journal.bin")).iterator(), JournalPosition.START);
    MemoryBudget memory = new MemoryBudget(1 << 24);
    try (Scratch scratch = new Scratch(scratchFolder.resolve("scratch"), memory, memory)) {
      while (commits.hasNext()) {
        for (JournalEntry entry : commits.next(scratch).entries()) {
          if (entry instanceof JournalEntry.Answer answer) {
            answer.steps().forEach(step -> kinds.add(step.kind()));
            answer.uncommitted().forEach(step -> kinds.add(step.kind()));
          }
        }
      }
    }

    assertThat(EnumSet.complementOf(EnumSet.copyOf(kinds))).containsExactly(Step.Kind.JOINT);
  }

  private void assertStartsAndGoesOn() {
    node.start(FormatFixture.lastDataset(work));

    assertThat(node.rows("Things"))
        .map(ReleasedFiles::withoutNulls)
        .containsExactlyElementsOf(ReleasedFiles.things());
    assertThat(node.rows("Days")).map(day -> day.get("Day")).containsExactly(MON, TUE, WED);
    assertThat(node.rows("Prices")).containsExactly(Row.of("Symbol", "ACME", "Price", 1.25));
    assertThat(node.run(FormatFixture.firstCommand()).duplicate()).isTrue();
    assertThat(node.run(FormatFixture.watchedLoad()).errors())
        .map(error -> error.code())
        .containsExactly(ErrorCode.WATCH_PAUSED);

    node.run(Command.load("things").rows(plain(MON, 0)));
    assertThat(node.rows("Totals"))
        .map(total -> total.get("Things"))
        .containsExactly(PLAIN_ROWS + 1L, 1L, 1L);
    assertThat(node.journal.outcomesAfter(0)).hasSize(3);
  }
}
