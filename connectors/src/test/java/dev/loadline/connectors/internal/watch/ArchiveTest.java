package dev.loadline.connectors.internal.watch;

import static dev.loadline.store.ColumnType.DATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.Require;
import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.connectors.internal.files.WatchedFolder;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest extends OnWatchedFolder {
  private static final String KEPT = "archive/" + MON;

  private static Watch.Builder archiving(Watch.Builder watch) {
    return watch.archive(Path.of("archive"));
  }

  private Outcome replaceByHand() {
    return loader.run(Command.replace("trades").scope("Day", "2026-01-05").build());
  }

  /** Each file as its name and its last row. */
  private List<String> filesIn(String name) throws IOException {
    List<String> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder.resolve(name))) {
      for (Path file : entries.sorted().toList()) {
        files.add(file.getFileName() + " " + Files.readAllLines(file).getLast());
      }
    }
    return files;
  }

  @Test
  void filesMoveOnlyAfterTheirCommit() throws IOException {
    write(MON + "a.csv", "a,1");
    write(TUE + "bad.csv", "a,x");
    holdingCommands = true;
    start(archiving(watch()));
    pass(3);
    assertThat(folder.resolve("archive/data")).doesNotExist();
    holdingCommands = false;
    pass(1);

    assertThat(filesIn(MON)).isEmpty();
    assertThat(filesIn(KEPT)).containsExactly("a.csv a,1");
    assertThat(filesIn(TUE)).containsExactly("bad.csv a,x");
  }

  @Test
  void everyVersionIsKeptAndAReplaceReadsTheNewest() throws IOException {
    write(MON + "a.csv", "a,1");
    write(MON + "b.csv", "b,1");
    start(archiving(watch()));
    for (String row : List.of("b,2", "c,3")) {
      write(MON + "b.csv", row);
      pass(1);
      assertThat(rows()).containsExactly("5 a=1", "5 " + row.replace(',', '='));
    }
    assertThat(filesIn(KEPT))
        .containsExactly("a.csv a,1", "b.csv c,3", "b.csv.~1~ b,1", "b.csv.~2~ b,2");

    loader.run(Command.unload("trades").scope("Day", "2026-01-05").build());
    Outcome byHand = replaceByHand();
    assertThat(rows()).containsExactly("5 a=1", "5 c=3");
    assertThat(byHand.sources().getFirst().file()).isEqualTo(MON + "a.csv");
    assertThat(byHand.sources().getFirst().notes()).contains("It was read from the archive.");
  }

  @Test
  void aLoadLeavesTheArchiveUnreadAndTakesASecondDeliveryOfTheSameContent() throws IOException {
    write(MON + "a.csv", "a,1");
    write(MON + "b.csv", "b,1");
    start(archiving(loadWatch()));
    write(MON + "a.csv", "a,1");
    pass(1);
    assertThat(outcomes).hasSize(2);
    assertThat(filesOfLastOutcome()).containsExactly(MON + "a.csv");
    assertThat(filesIn(MON)).isEmpty();
  }

  /** The states that a crash can leave, from just after the commit to just before the end. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aMoveThatACrashCutShortIsFinishedAndLoadsNothing(int stepsDone) throws IOException {
    write(MON + "a.csv", "a,1");
    start(archiving(watch()));
    Path second = write(MON + "a.csv", "a,2");
    holdingCommands = true;
    pass(1);
    runCommands();
    if (stepsDone > 0) {
      Files.copy(folder.resolve(KEPT + "a.csv"), folder.resolve(KEPT + "a.csv.~1~"));
    }
    if (stepsDone > 1) {
      Files.copy(second, folder.resolve(KEPT + "a.csv"), StandardCopyOption.REPLACE_EXISTING);
    }
    restartWatcher();

    assertThat(commands).hasSize(2);
    assertThat(filesIn(MON)).isEmpty();
    assertThat(filesIn(KEPT)).containsExactly("a.csv a,2", "a.csv.~1~ a,1");
  }

  @Test
  void aFileThatIsOverwrittenAfterItsCommitIsLoadedBeforeItMoves() throws IOException {
    write(MON + "a.csv", "a,1");
    holdingCommands = true;
    start(archiving(watch()));
    runCommands();
    write(MON + "a.csv", "a,2");
    holdingCommands = false;
    settle();
    assertThat(rows()).containsExactly("5 a=2");
    assertThat(filesIn(KEPT)).containsExactly("a.csv a,2");
  }

  @Test
  void archivedFilesCountTowardWhatIsRequired() throws IOException {
    write(MON + "a.csv", "a,1");
    write(MON + "b.csv", "b,1");
    writeText(MON + "list.txt", "a.csv,1\nb.csv,1\n");
    start(
        archiving(watch()),
        csv()
            .require(Require.manifest("data/{Day}/list.txt"))
            .require(Require.files(List.of("data/{Day}/a.csv"))));
    write(MON + "b.csv", "b,2");
    pass(1);
    assertThat(rows()).containsExactly("5 a=1", "5 b=2");
    assertThat(replaceByHand().errors()).isEmpty();
  }

  @Test
  void anArchiveInsideTheWatchedFolderIsNotWatched() throws IOException {
    writeText("data/a.csv", "Day,Id,Qty\n2026-01-05,a,1\n");
    start(watch().archive(Path.of("data/done")), CsvSource.at(folder, "data/**/*.csv"));
    writeText("data/b.csv", "Day,Id,Qty\n2026-01-05,b,1\n");
    pass(3);
    assertThat(outcomes).hasSize(2);
    assertThat(filesOfLastOutcome()).containsExactly("data/a.csv", "data/b.csv");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMissingArchiveStopsReplacesThatWouldDropItsRows(boolean leavesMountPoint)
      throws IOException {
    write(MON + "a.csv", "a,1");
    start(archiving(watch()));
    Files.move(folder.resolve("archive"), folder.resolve("away"));
    if (leavesMountPoint) {
      Files.createDirectory(folder.resolve("archive"));
    }
    pass(1);
    write(MON + "b.csv", "b,1");
    pass(3);
    String reason =
        "is the archive, and is missing or empty. See if it is mounted, or put any file into it to go on without its files.";
    assertThat(watcher.troubles()).singleElement().asString().endsWith(reason);
    assertThat(replaceByHand().errors().getFirst().message()).endsWith(reason);

    Files.deleteIfExists(folder.resolve("archive"));
    Files.move(folder.resolve("away"), folder.resolve("archive"));
    pass(2);
    assertThat(rows()).containsExactly("5 a=1", "5 b=1");
  }

  @Test
  void aNodeWithNoFilesOfItsOwnDoesNotCoverUpAMissingArchive() throws IOException {
    start(archiving(watch()));
    Files.move(folder.resolve("archive"), folder.resolve("away"));
    pass(1);
    assertThat(folder.resolve("archive")).doesNotExist();
    assertThat(watcher.troubles()).hasSize(1);
  }

  @Test
  void aMoveThatFailsIsATroubleAndIsTriedAgain() throws IOException {
    start(archiving(loadWatch()));
    Path obstacle = writeText("archive/data", "");
    write(MON + "a.csv", "a,1");
    pass(1);
    assertThat(watcher.troubles())
        .singleElement()
        .asString()
        .contains("is loaded, but cannot be moved to the archive");
    Files.delete(obstacle);
    pass(5);
    assertThat(watcher.troubles()).isEmpty();
    assertThat(filesIn(KEPT)).containsExactly("a.csv a,1");
    assertThat(commands).hasSize(1);
  }

  @Test
  void anArchiveOnAnotherFileSystemGetsCopies() throws IOException {
    Path far = OtherFileSystem.folderBeside(folder);
    try {
      write(MON + "a.csv", "a,1");
      start(watch().archive(far));
      write(MON + "a.csv", "a,2");
      pass(1);
      assertThat(filesIn(MON)).singleElement().asString().matches("\\.loadline-.*\\.original a,2");
      assertThat(filesIn(far.resolve(MON).toString()))
          .containsExactly("a.csv a,2", "a.csv.~1~ a,1");
    } finally {
      OtherFileSystem.remove(far);
    }
  }

  @Test
  void twoNodesThatCopyIntoOneFolderMixNoFilesUp() throws Exception {
    Path far = OtherFileSystem.folderBeside(folder);
    List<String> expected = new ArrayList<>();
    List<Callable<Boolean>> moves = new ArrayList<>();
    for (int i = 10; i < 60; i++) {
      Path path = write(MON + i + ".csv", "a," + i);
      expected.add(i + ".csv a," + i);
      WatchedFolder own = ((FileSource) csv().build()).watchedFolder(key -> DATE, Optional.of(far));
      own.archive().prepare(false);
      moves.add(
          () ->
              own.archive()
                  .add(
                      own.file(path, own.stat(Storage.Entry.at(path)).orElseThrow())
                          .orElseThrow()));
    }
    try (ExecutorService nodes = Executors.newFixedThreadPool(2)) {
      for (Future<Boolean> moved : nodes.invokeAll(moves)) {
        assertThat(moved.get()).isTrue();
      }
      assertThat(filesIn(far.resolve(MON).toString())).isEqualTo(expected);
    } finally {
      OtherFileSystem.remove(far);
    }
  }
}
