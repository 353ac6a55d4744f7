package dev.loadline.processor.internal.cluster.version;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaDifference;
import dev.loadline.processor.internal.port.JournalRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/** A data folder's note of the {@link DatasetDeclaration} that its node last ran. */
public final class LastRun {

  private final Path file;

  public LastRun(Path dataDir) {
    this.file = dataDir.resolve("declared.json");
  }

  /**
   * What the dataset does to the tables of the last one. Nothing if there is no note that can be
   * read, which is no hindrance to a start.
   *
   * @throws DatasetException if the dataset would lose or misread the last one's rows, or abandon a
   *     derived table
   */
  public List<SchemaDifference.Item> changesOf(Definition dataset) {
    DatasetDeclaration last = read(dataset.name()).orElse(null);
    if (last == null) {
      return List.of();
    }
    Schema next = last.schema().evolveTo(dataset);
    DerivedTables.requireKept(last, dataset);
    return new SchemaDifference(last.schema().catalog(), next.catalog()).items();
  }

  Optional<DatasetDeclaration> read(String dataset) {
    try {
      return Optional.of(
          DatasetDeclaration.read(new JournalRecord(0, Files.readAllBytes(file)), dataset));
    } catch (IOException | DatasetException unreadable) {
      return Optional.empty();
    }
  }

  void record(DatasetDeclaration declared) {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.move(Files.writeString(draft, declared.toJson()), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(file + " could not be written", e);
    }
  }
}
