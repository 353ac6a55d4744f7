package dev.loadline.app.internal.config;

import dev.loadline.processor.dataset.Snapshots;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads {@code snapshots}. */
final class SnapshotsReader {

  private SnapshotsReader() {}

  static Snapshots read(Setting setting, Function<Setting, Path> folders) {
    Section section = setting.section("folder", "every", "keep", "trimJournal");
    Snapshots plain = Snapshots.in(folders.apply(section.required("folder")));
    Snapshots timed = section.optional("every", time -> plain.every(time.duration())).orElse(plain);
    Snapshots kept = section.optional("keep", count -> timed.keep(count.whole())).orElse(timed);
    return section.optional("trimJournal", trim -> kept.trimJournal(trim.flag())).orElse(kept);
  }
}
