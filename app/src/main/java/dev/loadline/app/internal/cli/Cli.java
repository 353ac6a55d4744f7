package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.QueryFailedException;
import dev.loadline.app.internal.client.RefusedException;
import dev.loadline.app.internal.config.ConfigException;
import dev.loadline.app.internal.logging.Logs;
import dev.loadline.app.internal.node.NodeStartException;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.protocol.NodeUrl;
import dev.loadline.app.internal.protocol.SecretFile;
import dev.loadline.app.internal.protocol.WaitSyntax;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.store.internal.value.Names;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns each kind of failure into a message and an exit status. */
final class Cli {

  private static final int HELP_WIDTH = 100;

  private final Console console;

  Cli(Console console) {
    this.console = console;
  }

  ExitStatus run(String... arguments) {
    try (var unused = console.out()) {
      return dispatch(arguments);
    } catch (RuntimeException | Error e) {
      return report(e);
    }
  }

  private ExitStatus dispatch(String[] arguments) {
    if (arguments.length == 0) {
      console.say(Verbs.overview());
      return ExitStatus.WRONG_USAGE;
    }
    String[] rest = Arrays.copyOfRange(arguments, 1, arguments.length);
    return switch (arguments[0]) {
      case "--help", "-h", "help" ->
          rest.length == 0 ? print(Verbs.overview()) : runVerb(rest[0], "--help");
      case "--version", "-V" -> print("loadline " + version());
      default -> runVerb(arguments[0], rest);
    };
  }

  private ExitStatus runVerb(String name, String... arguments) {
    Verbs.Entry entry = Verbs.named(name);
    Verb verb = entry.factory().get();
    CommandLine parser = parser(entry, verb);
    try {
      if (parser.parseArgs(arguments).isUsageHelpRequested()) {
        parser.usage(new PrintWriter(console.out()), CommandLine.Help.Ansi.OFF);
        return ExitStatus.DONE;
      }
    } catch (ParameterException e) {
      throw new UsageException(explain(e) + "\nSee: loadline " + name + " --help");
    }
    return verb.run(console);
  }

  static CommandLine parser(Verbs.Entry entry, Verb verb) {
    CommandLine parser =
        new CommandLine(verb)
            .setCommandName("loadline " + entry.name())
            .setExpandAtFiles(false)
            .setUsageHelpWidth(HELP_WIDTH)
            .setUsageHelpLongOptionsMaxWidth(24)
            .registerConverter(Format.class, converter(Format::parse))
            .registerConverter(URI.class, converter(NodeUrl::parse))
            .registerConverter(Duration.class, converter(WaitSyntax::parse))
            .registerConverter(StreamPosition.class, converter(StreamPosition::parse))
            .registerConverter(Charset.class, converter(EncodingOption::parse))
            .registerConverter(Port.class, converter(Port::parse));
    CommandSpec spec = parser.getCommandSpec();
    spec.usageMessage()
        .description(entry.summary(), "")
        .abbreviateSynopsis(true)
        .sortOptions(false);
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Shows this.").build());
    return parser;
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  private static String explain(ParameterException mistake) {
    if (mistake instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().getFirst();
      List<String> options =
          mistake.getCommandLine().getCommandSpec().options().stream()
              .map(OptionSpec::longestName)
              .toList();
      return word.startsWith("-")
          ? "There is no option " + Names.quote(word) + "." + Names.hint(word, options)
          : Names.quote(word) + " is one argument too many.";
    }
    return String.valueOf(mistake.getMessage());
  }

  private ExitStatus report(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    ExitStatus status =
        switch (failure) {
          case UsageException e -> say(message, ExitStatus.WRONG_USAGE);
          case ConfigException e -> say(message, ExitStatus.WRONG_USAGE);
          case RefusedException e -> say(message, ExitStatus.WRONG_USAGE);
          case NodeStartException e -> say(message, ExitStatus.WRONG_USAGE);
          case SecretFile.UnusableException e -> say(message, ExitStatus.WRONG_USAGE);
          case QueryFailedException e -> say(message, ExitStatus.FAILED);
          case NoAnswerException e -> say(message, ExitStatus.NO_ANSWER);
          case UncheckedIOException e -> say(message + ": " + e.getCause(), ExitStatus.NO_ANSWER);
          default ->
              say(
                  "Loadline failed: " + failure + "\nLOADLINE_LOG=debug shows where.",
                  ExitStatus.NO_ANSWER);
        };
    if (Logs.showsStackTraces()) {
      failure.printStackTrace(console.err());
    }
    return status;
  }

  private ExitStatus say(String message, ExitStatus status) {
    console.say(message);
    return status;
  }

  private ExitStatus print(String text) {
    text.lines().forEach(console.out()::line);
    return ExitStatus.DONE;
  }

  private static String version() {
    String version = Cli.class.getPackage().getImplementationVersion();
    return Objects.requireNonNullElse(version, "(not packaged)");
  }
}
