package dev.loadline.it.formats;

import static dev.loadline.it.formats.FormatFixture.MON;
import static dev.loadline.it.formats.FormatFixture.PLAIN_ROWS;
import static dev.loadline.it.formats.FormatFixture.TUE;
import static dev.loadline.it.formats.FormatFixture.WED;
import static dev.loadline.it.formats.FormatFixture.plain;

import dev.loadline.processor.internal.port.JournalClaim;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What {@link FormatFixture} wrote in each released format. */
enum ReleasedFiles {
  FORMAT_1("format-1", 12),
  FORMAT_2("format-2", 15);

  private final String folder;
  private final int commands;

  ReleasedFiles(String folder, int commands) {
    this.folder = folder;
    this.commands = commands;
  }

  Path file(String name) {
    return Path.of("src/test/resources", folder, name);
  }

  /** A node that has not started, with the journal and no files. */
  MemoryNode nodeIn(Path work) throws IOException {
    MemoryNode node = new MemoryNode(work);
    IntStream.range(0, commands).forEach(answered -> node.commands.send(null));
    FixtureFiles.read(file("declarations.bin"))
        .forEach(record -> node.journal.schemas().append(record.bytes()));
    // A commit leaves a gap in the offsets, so the same commits give the same offsets.
    List<JournalRecord> records = FixtureFiles.read(file("journal.bin"));
    try (JournalClaim claim = node.journal.claim(0)) {
      for (List<JournalRecord> commit : FixtureFiles.commitsOf(records)) {
        claim.commit(sink -> commit.forEach(record -> sink.accept(record.bytes())), List.of());
      }
    }
    return node;
  }

  /** Unpacks {@code store} or {@code snapshots}. */
  void unpack(String part, Path work) throws IOException {
    FixtureFiles.unzip(file(part + ".zip"), work.resolve(part));
  }

  /** The rows of {@code Things} at the journal's end. */
  static List<Row> things() {
    List<Row> things =
        new ArrayList<>(
            List.of(FormatFixture.EVERY_TYPE, withoutNulls(FormatFixture.WITH_ADDED_COLUMN)));
    IntStream.range(2, PLAIN_ROWS).forEach(id -> things.add(plain(MON, id)));
    things.addAll(List.of(plain(TUE, 0), plain(WED, 0)));
    return things;
  }

  static Row withoutNulls(Row row) {
    Map<String, Object> values = new HashMap<>(row.toMap());
    values.values().removeIf(value -> value == null);
    return Row.from(values);
  }
}
