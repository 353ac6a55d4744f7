package dev.loadline.app.internal.config;

import dev.loadline.processor.dataset.Snapshots;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads {@code snapshots}. */
final class SnapshotsReader {

  private SnapshotsReader() {}

  static Snapshots read(Setting setting, Function<Setting, Path> folders) {
    Section section = setting.section("folder", "every", "keep", "history", "trimJournal");
    Snapshots plain = Snapshots.in(folders.apply(section.required("folder")));
    Snapshots timed = section.optional("every", time -> plain.every(time.duration())).orElse(plain);
    Snapshots kept = section.optional("keep", count -> timed.keep(count.whole())).orElse(timed);
    Snapshots all = section.optional("history", time -> kept.history(time.duration())).orElse(kept);
    return section.optional("trimJournal", trim -> all.trimJournal(trim.flag())).orElse(all);
  }
}
