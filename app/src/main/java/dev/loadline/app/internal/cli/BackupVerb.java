package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.storage.RequestQueue;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code backup}: copies the dataset into a folder on this machine or in S3, and reads the copy
 * back.
 */
final class BackupVerb implements Verb {

  @Parameters(paramLabel = "FOLDER", description = "A new or empty folder. It may be in s3://.")
  String name = "";

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    Path folder = call.dataset.folder(name, console);
    try {
      if ((Storage.isLocal(folder) && Files.exists(folder) && !Files.isDirectory(folder))
          || Storage.hasEntries(folder)) {
        throw new UsageException(
            folder + " exists and is not an empty folder. Give each backup a new one.");
      }
      Backup backup = take(folder, console);
      RowWriter rows =
          call.format.rows(List.of("folder", "token", "segments", "bytes"), console.out());
      rows.write(
          Arrays.asList(
              folder.toString(),
              String.valueOf(backup.token()),
              backup.segments().size(),
              backup.bytes()));
      rows.finish();
      console.out().flush();
      return ExitStatus.DONE;
    } catch (IOException e) {
      throw unwritten(folder, e);
    }
  }

  private Backup take(Path folder, Console console) throws IOException {
    try (Connection connection = call.connect(console)) {
      if (Storage.isLocal(folder)) {
        PrivateFiles.folder(folder);
      }
      try {
        try (RequestQueue<Path> writes = new RequestQueue<>(folder, file -> {})) {
          connection.client().backup((path, bytes) -> write(folder, path, bytes, writes));
        }
        Backup backup = Backup.in(folder);
        backup.requireSound();
        return backup;
      } catch (RuntimeException e) {
        empty(folder);
        throw e instanceof SnapshotException
            ? new NoAnswerException(
                "The backup did not arrive whole, and was not kept. The node's log may say why.")
            : e;
      }
    }
  }

  /** A manifest or the index is written once all files before it are there. */
  private static void write(Path folder, String path, byte[] bytes, RequestQueue<Path> writes) {
    if (!Backup.hasFile(path)) {
      throw new NoAnswerException(
          "The node sent " + Names.quote(path) + ", which is no file of a backup.");
    }
    Path file = folder.resolve(path);
    try {
      if (Backup.isPiece(path)) {
        writes.add(
            () -> {
              Storage.of(file).put(file, bytes);
              return file;
            });
      } else {
        writes.finish();
        Storage.of(file).put(file, bytes);
      }
    } catch (IOException e) {
      throw unwritten(folder, e);
    }
  }

  private static void empty(Path folder) {
    try {
      for (Storage.Entry part : Storage.entriesOf(folder, "")) {
        if (Backup.hasFile(part.path().getFileName() + "/manifest")) {
          Storage.of(folder).deleteFolder(part.path());
        } else if (Backup.hasFile(String.valueOf(part.path().getFileName()))) {
          Storage.of(folder).delete(part.path());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The backup failed, and parts of it are left in " + folder, e);
    }
  }

  private static UncheckedIOException unwritten(Path folder, IOException cause) {
    return new UncheckedIOException("The backup could not be written to " + folder, cause);
  }
}
