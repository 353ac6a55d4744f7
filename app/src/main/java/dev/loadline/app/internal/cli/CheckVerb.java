package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.store.internal.value.Names;
import picocli.CommandLine.Mixin;

/** {@code check}: reads the dataset file, and touches neither Kafka nor the data folder. */
final class CheckVerb implements Verb {

  @Mixin DatasetOptions options = new DatasetOptions();

  @Override
  public ExitStatus run(Console console) {
    DatasetFile file = options.read(console);
    file.warnings().forEach(console::say);
    Definition dataset = Definition.of(file.dataset());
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
    return ExitStatus.DONE;
  }
}
