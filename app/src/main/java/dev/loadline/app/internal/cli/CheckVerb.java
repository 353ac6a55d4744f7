package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.node.DataFolder;
import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.cluster.version.LastRun;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.SchemaDifference;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine.Mixin;

/**
 * {@code check}: reads the dataset file, and compares it with the one that the data folder last
 * ran. It changes nothing and needs no Kafka, so it can come before a restart.
 */
final class CheckVerb implements Verb {

  @Mixin DatasetOptions options = new DatasetOptions();

  @Override
  public ExitStatus run(Console console) {
    DatasetFile file = options.read(console);
    file.warnings().forEach(console::say);
    Definition dataset = Definition.of(file.dataset());
    Path dataDir = options.locate(console).dataDir();
    List<SchemaDifference.Item> changes = changes(dataset, dataDir);
    StoredCounts counts = new StoredCounts(dataset, dataDir, options, console);
    List<String> lines = changes.stream().map(change -> describe(change, counts)).toList();
    String summary =
        "%s is valid: the dataset %s has %s, %s, %s and %s."
            .formatted(
                options.file,
                dataset.name(),
                Text.count(dataset.tables().size(), "table"),
                Text.count(dataset.topics().size(), "topic"),
                Text.count(dataset.triggers().size(), "trigger"),
                Text.count(dataset.segments(), "segment"));
    console.out().line(Names.printable(summary));
    if (!lines.isEmpty()) {
      console.out().line("The next start:");
      lines.forEach(line -> console.out().line("  " + Names.printable(line)));
    }
    return ExitStatus.DONE;
  }

  private static String describe(SchemaDifference.Item change, StoredCounts counts) {
    SchemaDifference.Place required = change.required();
    long nulls = required == null ? 0 : counts.of(required, true).orElse(0);
    if (nulls > 0) {
      throw new UsageException(
          "The dataset %s, but %s null there. Correct that first."
              .formatted(
                  change.description(),
                  Text.count(nulls, "row") + (nulls == 1 ? " has" : " have")));
    }
    SchemaDifference.Place lost = change.lost();
    if (lost == null) {
      return change.description();
    }
    OptionalLong rows = counts.of(lost, false);
    return change.description()
        + (rows.isEmpty()
            ? ", whose rows cannot be counted here"
            : (lost.column() == null ? ", with its " : ", with its values in ")
                + Text.count(rows.getAsLong(), "row"));
  }

  private static List<SchemaDifference.Item> changes(Definition dataset, Path dataDir) {
    try {
      return DataFolder.belongsTo(dataDir, dataset.name())
          ? new LastRun(dataDir).changesOf(dataset)
          : List.of();
    } catch (DatasetException doesNotFit) {
      throw new UsageException(String.valueOf(doesNotFit.getMessage()));
    }
  }
}
