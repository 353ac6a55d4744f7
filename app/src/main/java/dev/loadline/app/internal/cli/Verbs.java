package dev.loadline.app.internal.cli;

import dev.loadline.processor.command.OperationType;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Every verb. Only the one that is called is made, which keeps the start fast. */
final class Verbs {

  record Entry(String name, String summary, Supplier<Verb> factory) {}

  private static final List<Entry> ALL =
      List.of(
          new Entry("demo", "Tells a short story on generated data.", () -> new DemoVerb()),
          new Entry("init", "Writes a dataset file for sample files.", () -> new InitVerb()),
          new Entry(
              "check",
              "Validates the dataset file, and what it would change.",
              () -> new CheckVerb()),
          new Entry("plan", "Shows an operation's steps, in order.", () -> new PlanVerb()),
          new Entry(
              "preview",
              "Prints a topic's parsed rows, and loads nothing.",
              () -> new PreviewVerb()),
          new Entry("run", "Runs the node until it is stopped.", () -> new RunVerb()),
          operation("load", OperationType.LOAD, "Fetches topics, and upserts their rows by key."),
          operation("replace", OperationType.REPLACE, "Unloads and loads, in one transaction."),
          operation("unload", OperationType.UNLOAD, "Removes the topics' rows in a scope."),
          operation("rebuild", OperationType.REBUILD, "Runs the triggers that topics would fire."),
          new Entry(
              "replay",
              "Derives everything again, with today's triggers.",
              () -> new RewindVerb.Replay()),
          new Entry(
              "restore", "Puts rows back as they were at a point.", () -> new RewindVerb.Restore()),
          new Entry(
              "seal",
              "Signs partitions off, so that nothing changes them.",
              () -> new SealVerb(OperationType.SEAL)),
          new Entry(
              "unseal",
              "Lifts seals, and derives their rows again.",
              () -> new SealVerb(OperationType.UNSEAL)),
          new Entry("history", "Lists past outcomes, newest first.", () -> new HistoryVerb()),
          new Entry("send", "Sends JSON commands, one a line, in order.", () -> new SendVerb()),
          new Entry("query", "Prints a table's rows, in key order.", () -> new QueryVerb()),
          new Entry(
              "diff", "Prints the rows that differ between two points.", () -> new DiffVerb()),
          new Entry(
              "trace", "Lists a row's versions, and where each came from.", () -> new TraceVerb()),
          new Entry("rejects", "Prints all the bad rows of one command.", () -> new RejectsVerb()),
          new Entry("changes", "Prints the change feed.", () -> new ChangesVerb()),
          new Entry("sql", "Runs a SQL query on the tables.", () -> new SqlVerb()),
          new Entry(
              "snapshot",
              "Takes snapshots of the stores, or lists them.",
              () -> new SnapshotVerb()),
          new Entry("backup", "Copies the running dataset into a folder.", () -> new BackupVerb()),
          new Entry(
              "import",
              "Fills an empty dataset from a backup or snapshots.",
              () -> new ImportVerb()),
          new Entry(
              "verify",
              "Checks the tables against the journal and triggers.",
              () -> new VerifyVerb()),
          new Entry(
              "projections", "Shows the projections' tokens and lag.", () -> new ProjectionsVerb()),
          new Entry(
              "reset",
              "Starts a projection again from a point, or from the rows.",
              () -> new ResetVerb()),
          new Entry(
              "watches", "Shows the files that watches wait to load.", () -> new WatchesVerb()),
          new Entry(
              "pause", "Stops a watch from loading.", () -> new WatchVerb(OperationType.PAUSE)),
          new Entry(
              "resume",
              "Lets a watch go on, and try failed files again.",
              () -> new WatchVerb(OperationType.RESUME)),
          new Entry("cancel", "Fails a command that runs or waits.", () -> new CancelVerb()),
          new Entry("status", "Shows the segments, or one command.", () -> new StatusVerb()),
          new Entry("token", "Prints the bearer token for HTTP.", () -> new TokenVerb()),
          new Entry(
              "completion",
              "Prints shell completion for bash and zsh.",
              () -> new CompletionVerb()));

  private Verbs() {}

  static List<Entry> all() {
    return ALL;
  }

  static Entry named(String name) {
    return ALL.stream()
        .filter(entry -> entry.name().equals(name))
        .findFirst()
        .orElseThrow(() -> unknown(name));
  }

  static String overview() {
    return """
    Usage: loadline VERB [OPTIONS]
    Loads and unloads data on command, atomically and exactly once.

    %s

    loadline VERB --help lists a verb's options, and loadline --version shows the version.
    Exit status: 0 done, 1 the operation failed, 2 wrong usage or configuration, 3 no answer.
    """
        .formatted(
            ALL.stream()
                .map(entry -> "  %-12s%s".formatted(entry.name(), entry.summary()))
                .collect(Collectors.joining("\n")));
  }

  private static Entry operation(String name, OperationType type, String summary) {
    return new Entry(name, summary, () -> new OperationVerb(type));
  }

  private static UsageException unknown(String name) {
    if (name.startsWith("-")) {
      return new UsageException(
          "Options follow the verb, as in: loadline check -c FILE\nSee: loadline --help");
    }
    List<String> known = ALL.stream().map(Entry::name).toList();
    return new UsageException(
        "There is no verb %s.%s\nSee: loadline --help"
            .formatted(
                Names.quote(name),
                name.equals("undo") ? " Did you mean \"restore\"?" : Names.hint(name, known)));
  }
}
