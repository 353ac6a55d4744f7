package dev.loadline.connectors.internal.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.internal.watch.OtherFileSystem;
import dev.loadline.processor.internal.storage.FileStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An owner stands still before each of its steps in turn, while the next owner goes on. */
class ArchiveMoveTest {
  enum Meanwhile {
    NOTHING,
    A_NEW_FILE_ARRIVES,
    THE_FILE_IS_ARCHIVED,
    IT_IS_ARCHIVED_AND_A_NEW_ONE_ARRIVES,
    A_NEW_ONE_IS_ARCHIVED_TOO
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void thePlainNameHasTheNewestLoadedVersionWhoeverWakesUpLate(boolean far, boolean hasOlder)
      throws IOException {
    Path archives = far ? OtherFileSystem.folderBeside(folder) : folder;
    try {
      for (Meanwhile meanwhile : Meanwhile.values()) {
        boolean hasMoreSteps = true;
        for (int steps = 0; hasMoreSteps; steps++) {
          Path path = Files.createTempDirectory(folder, "in").resolve("a.csv");
          Path target = Files.createTempDirectory(archives, "archive").resolve("a.csv");
          if (hasOlder) {
            Files.writeString(target, "first");
          }
          hasMoreSteps = freezeAfter(steps, meanwhile, path, target);
          if (hasOlder) {
            assertThat(versions(target)).contains("first");
          }
        }
      }
    } finally {
      if (far) {
        OtherFileSystem.remove(archives);
      }
    }
  }

  /** False if the owner was done before so many steps. */
  private static boolean freezeAfter(int count, Meanwhile meanwhile, Path path, Path target)
      throws IOException {
    FoundFile loaded = deliver(path, "second");
    try (ArchiveMove late = new ArchiveMove(loaded, target)) {
      List<ArchiveMove.Step> steps = late.steps();
      for (ArchiveMove.Step step : steps.subList(0, count)) {
        if (!performKeepingThePlainName(late, step, target)) {
          return false;
        }
      }
      switch (meanwhile) {
        case NOTHING -> {}
        case A_NEW_FILE_ARRIVES -> deliver(path, "third");
        case THE_FILE_IS_ARCHIVED -> archive(loaded, target);
        case IT_IS_ARCHIVED_AND_A_NEW_ONE_ARRIVES -> {
          archive(loaded, target);
          deliver(path, "third");
        }
        case A_NEW_ONE_IS_ARCHIVED_TOO -> {
          archive(loaded, target);
          archive(deliver(path, "third"), target);
        }
      }
      for (ArchiveMove.Step step : steps.subList(count, steps.size())) {
        if (!performKeepingThePlainName(late, step, target)) {
          break;
        }
      }
    }
    String when = meanwhile + " after " + count + " steps";
    switch (meanwhile) {
      case NOTHING, THE_FILE_IS_ARCHIVED -> {
        assertThat(path).as(when).doesNotExist();
        assertThat(target).as(when).hasContent("second");
      }
      case A_NEW_FILE_ARRIVES -> {
        assertThat(path).as(when).hasContent("third");
        assertThat(versions(target)).as(when).doesNotContain("third");
      }
      case IT_IS_ARCHIVED_AND_A_NEW_ONE_ARRIVES -> {
        assertThat(path).as(when).hasContent("third");
        assertThat(target).as(when).hasContent("second");
      }
      case A_NEW_ONE_IS_ARCHIVED_TOO -> {
        assertThat(path).as(when).doesNotExist();
        assertThat(target).as(when).hasContent("third");
        assertThat(versions(target)).as(when).contains("second");
      }
    }
    return true;
  }

  private static boolean performKeepingThePlainName(
      ArchiveMove archiving, ArchiveMove.Step step, Path target) throws IOException {
    boolean wasThere = Files.exists(target);
    boolean goesOn = archiving.perform(step);
    if (wasThere) {
      assertThat(target).exists();
    }
    return goesOn;
  }

  private static FoundFile deliver(Path path, String text) throws IOException {
    Files.move(Files.writeString(path.resolveSibling("a.tmp"), text), path, ATOMIC_MOVE);
    return new FoundFile(path, "a.csv", Map.of(), FileStatus.of(path).stamp(), path);
  }

  private static void archive(FoundFile file, Path target) throws IOException {
    try (ArchiveMove archiving = new ArchiveMove(file, target)) {
      archiving.run();
    }
  }

  /** It fails on a staged copy that was left behind. */
  private static List<String> versions(Path target) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.list(target.getParent())) {
      for (Path file : files.toList()) {
        texts.add(Files.readString(file));
      }
    }
    return texts;
  }
}
