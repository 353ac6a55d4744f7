package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code backup}: copies the dataset into a folder on this machine, and reads the copy back. */
final class BackupVerb implements Verb {

  @Parameters(paramLabel = "FOLDER", description = "A new or empty folder.")
  Path folder = Path.of("");

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    try {
      if (Files.exists(folder)
          && !(Files.isDirectory(folder) && DurableFiles.list(folder).isEmpty())) {
        throw new UsageException(
            folder + " exists and is not an empty folder. Give each backup a new one.");
      }
      Backup backup = take(console);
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
      throw new UncheckedIOException("The backup could not be written to " + folder, e);
    }
  }

  private Backup take(Console console) throws IOException {
    try (Connection connection = call.connect(console)) {
      PrivateFiles.folder(folder);
      try {
        connection.client().backup(this::write);
        DurableFiles.sync(folder);
        Backup backup = Backup.in(folder);
        backup.requireSound();
        return backup;
      } catch (RuntimeException e) {
        for (Path part : DurableFiles.list(folder)) {
          DurableFiles.delete(part);
        }
        throw e instanceof SnapshotException
            ? new NoAnswerException(
                "The backup did not arrive whole, and was not kept. The node's log may say why.")
            : e;
      }
    }
  }

  private void write(String path, byte[] bytes) {
    if (!Backup.hasFile(path)) {
      throw new NoAnswerException(
          "The node sent " + Names.quote(path) + ", which is no file of a backup.");
    }
    Path file = folder.resolve(path);
    try {
      Path parent =
          Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      DurableFiles.create(file, bytes);
      if (path.endsWith("manifest")) {
        DurableFiles.sync(parent);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The backup could not be written to " + folder, e);
    }
  }
}
