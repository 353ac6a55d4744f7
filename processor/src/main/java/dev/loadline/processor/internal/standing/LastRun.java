package dev.loadline.processor.internal.standing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.store.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A data folder's note of the dataset that its node last ran, as a first {@link Declaration}. */
public final class LastRun {

  private final Path file;

  public LastRun(Path dataDir) {
    this.file = dataDir.resolve("declared.json");
  }

  /**
   * The tables and columns that the dataset has and the last one lacked, such as "column
   * Trades.Desk". None if there is no note that can be read, which is no hindrance to a start.
   *
   * @throws DatasetException if the dataset would lose or misread the last one's rows
   */
  public List<String> additionsOf(Definition dataset) {
    return schema(dataset.name()).map(last -> additions(last, dataset)).orElse(List.of());
  }

  Path file() {
    return file;
  }

  boolean was(Definition dataset) throws IOException {
    return Files.exists(file) && Arrays.equals(Files.readAllBytes(file), noteOf(dataset));
  }

  void record(Definition dataset) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.move(Files.write(draft, noteOf(dataset)), file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static byte[] noteOf(Definition dataset) {
    return Declaration.NONE.followedBy(dataset).toJson().getBytes(UTF_8);
  }

  private Optional<Schema> schema(String dataset) {
    try {
      JournalRecord note = new JournalRecord(0, Files.readAllBytes(file));
      return Optional.of(Declaration.read(note, dataset).schema());
    } catch (IOException | DatasetException unreadable) {
      return Optional.empty();
    }
  }

  private static List<String> additions(Schema last, Definition dataset) {
    Schema next = last.evolveTo(dataset);
    List<String> additions = new ArrayList<>();
    for (Table table : dataset.tables().values()) {
      int id = next.catalog().layout(table.name()).id();
      if (id >= last.catalog().layouts().size()) {
        additions.add("table " + table.name());
      } else {
        List<String> stored = last.catalog().layout(id).table().columnNames();
        table.columnNames().stream()
            .filter(column -> !stored.contains(column))
            .forEach(column -> additions.add("column " + table.name() + "." + column));
      }
    }
    return additions;
  }
}
