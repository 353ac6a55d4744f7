package dev.loadline.app.internal.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** {@code completion}: a script that completes verbs, options and file names. */
@Command
public final class CompletionVerb implements Verb {

  /** Every verb with its options, in the order of the help. */
  public static CommandLine allVerbs() {
    CommandLine program = new CommandLine(CommandSpec.create().name("loadline"));
    for (Verbs.Entry entry : Verbs.all()) {
      program.addSubcommand(
          entry.name(), Cli.parser(entry, entry.factory().get()).setCommandName(entry.name()));
    }
    return program;
  }

  @Override
  public ExitStatus run(Console console) {
    AutoComplete.bash("loadline", allVerbs()).lines().forEach(console.out()::line);
    return ExitStatus.DONE;
  }
}
