package dev.loadline.app.internal.config;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Watch;
import java.nio.file.Path;
import java.util.Locale;

/** Reads one entry of {@code watches}. */
record WatchReader(DatasetBuilder dataset, DatasetPaths paths) {

  void read(Setting setting) {
    Section section =
        setting.section(
            "topics",
            "operation",
            "deletes",
            "includeExisting",
            "waitAfterLastChange",
            "maxWait",
            "minInterval",
            "deadline",
            "due",
            "archive");
    Watch.Builder watch = Watch.named(setting.key(), section.required("topics").names());
    section.ifPresent("operation", operation -> watch.operation(operation(operation)));
    section.ifPresent("deletes", rule -> watch.deletes(deletes(rule)));
    section.ifPresent("includeExisting", include -> watch.includeExisting(include.flag()));
    section.ifPresent("waitAfterLastChange", time -> watch.waitAfterLastChange(time.duration()));
    section.ifPresent("maxWait", time -> watch.maxWait(time.duration()));
    section.ifPresent("minInterval", time -> watch.minInterval(time.duration()));
    section.ifPresent("deadline", time -> watch.deadline(time.duration()));
    section.ifPresent("due", due -> watch.due(new DueReader(dataset.folder()).read(due)));
    section.ifPresent("archive", folder -> watch.archive(folder(folder)));
    dataset.addWatch(watch.build());
  }

  private static OperationType operation(Setting setting) {
    return switch (setting.text().toUpperCase(Locale.ROOT)) {
      case "REPLACE" -> OperationType.REPLACE;
      case "LOAD" -> OperationType.LOAD;
      default -> throw setting.wrongText("REPLACE or LOAD");
    };
  }

  private static Watch.Deletes deletes(Setting setting) {
    return switch (setting.text().toLowerCase(Locale.ROOT)) {
      case "hold" -> Watch.Deletes.HOLD;
      case "unload" -> Watch.Deletes.UNLOAD;
      default -> throw setting.wrongText("hold or unload");
    };
  }

  private Path folder(Setting setting) {
    if (!setting.text().matches("[^{}*?]*[^{}*?\\s][^{}*?]*")) {
      throw setting.wrongText("a folder, without placeholders or wildcards");
    }
    return paths.folder(setting);
  }
}
