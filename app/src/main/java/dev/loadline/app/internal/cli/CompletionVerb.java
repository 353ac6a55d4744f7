package dev.loadline.app.internal.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** {@code completion}: a script that completes verbs, options and file names. */
@Command
final class CompletionVerb implements Verb {

  @Override
  public ExitStatus run(Console console) {
    CommandLine program = new CommandLine(CommandSpec.create().name("loadline"));
    for (Verbs.Entry entry : Verbs.all()) {
      program.addSubcommand(
          entry.name(), Cli.parser(entry, entry.factory().get()).setCommandName(entry.name()));
    }
    AutoComplete.bash("loadline", program).lines().forEach(console.out()::line);
    return ExitStatus.DONE;
  }
}
