package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.config.ConfigException;
import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.app.internal.infer.FileFamily;
import dev.loadline.app.internal.infer.Proposal;
import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code init}: writes a dataset file for sample files, and tries it on them. */
final class InitVerb implements Verb {

  private static final Path USUAL_FILE = Path.of("loadline.yaml");

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "CSV, JSON, Parquet, xlsx or zip. Files with the same header make one table.")
  List<Path> samples = new ArrayList<>();

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The dataset file to write. Default: ./loadline.yaml")
  Path file = USUAL_FILE;

  @Option(names = "--force", description = "Overwrites the dataset file.")
  boolean force;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      split = ",",
      description = "The columns that tell rows apart. Default: from the files")
  List<String> key = new ArrayList<>();

  @Mixin InitSourceOptions reading = new InitSourceOptions();

  @Override
  public ExitStatus run(Console console) {
    checkFiles();
    return ScratchFolder.with(
        Files.isDirectory(folder()) ? folder() : Path.of("."), () -> propose(console));
  }

  private ExitStatus propose(Console console) {
    Proposal proposal;
    try {
      proposal = Proposal.of(samples, new Proposal.Wishes(reading.options(), key), folder());
    } catch (LoadException e) {
      console.say(asOptions(e.errors().getFirst().message()) + "\n" + file + " was not written.");
      return ExitStatus.FAILED;
    } catch (ConfigException | IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    write(proposal.yaml());
    console.out().line(Names.printable("Wrote " + file + "."));
    proposal.families().forEach(family -> console.out().line("  " + family.summary()));
    console.out().flush();
    proposal.families().forEach(family -> family.questions().forEach(console::say));
    Definition dataset = Definition.of(DatasetFile.read(file, console.environment()).dataset());
    TrialReading trial = new TrialReading(dataset);
    try {
      for (FileFamily family : proposal.families()) {
        family.topics().forEach(topic -> trial.read(topic, family.scope()));
      }
    } catch (LoadException e) {
      console.say("A load would fail, so edit " + file + ": " + e.errors().getFirst().message());
      return ExitStatus.FAILED;
    }
    trial.complaint().ifPresent(console::say);
    printNextSteps(proposal.families(), trial.badRows(), console);
    return ExitStatus.DONE;
  }

  /** A source's messages name the keys of a dataset file. */
  private static String asOptions(String message) {
    return message.contains("--") || !message.matches("(?s).*\\b([Ss]et|entries:) .*")
        ? message
        : message
            + "\nGive such a setting to init as an option, as in --quote none or --skip-rows 2.";
  }

  private void checkFiles() {
    if (!force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new UsageException(
          file + " exists already. Overwrite it with --force, or name another with -c FILE.");
    }
    for (Path sample : samples) {
      String name = Names.quote(sample.toString());
      if (Files.isDirectory(sample)) {
        throw new UsageException(
            name + " is a folder. Name its files, as in: loadline init " + sample.resolve("*.csv"));
      }
      if (!Files.exists(sample)) {
        throw new UsageException(
            "There is no file "
                + name
                + "."
                + (sample.startsWith("s3:")
                    ? " Download a sample, and put the bucket in the path that init writes."
                    : ""));
      }
      if (isTheDatasetFile(sample)) {
        throw new UsageException(name + " is the dataset file to be written. Leave it out.");
      }
    }
  }

  private boolean isTheDatasetFile(Path sample) {
    try {
      return Files.isSameFile(sample, file);
    } catch (IOException notThereYet) {
      return false;
    }
  }

  private Path folder() {
    Path absolute = file.toAbsolutePath().normalize();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }

  private void write(String yaml) {
    try {
      if (!Files.isDirectory(folder())) {
        Files.createDirectories(folder());
      }
      if (force) {
        Files.writeString(file, yaml);
      } else {
        Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
      }
    } catch (IOException e) {
      throw new UsageException(file + " cannot be written (" + e + "). Name another with -c FILE.");
    }
  }

  private void printNextSteps(List<FileFamily> families, long badRows, Console console) {
    String program = Text.shellWord(console.program());
    String config = file.equals(USUAL_FILE) ? "" : " -c " + Text.shellWord(file.toString());
    String load =
        String.join(" ", families.stream().map(FileFamily::name).toList())
            + (families.stream().anyMatch(FileFamily::isDated) ? " --all" : "")
            + (badRows > 0 && badRows <= Definition.MOST_REJECTS
                ? " --max-rejects " + badRows
                : "");
    String next =
        """
        Next:
          %s load %s%s
          %s query %s --limit 10%s"""
            .formatted(program, load, config, program, families.getFirst().name(), config);
    Text.lines(next).forEach(console.out()::line);
  }
}
