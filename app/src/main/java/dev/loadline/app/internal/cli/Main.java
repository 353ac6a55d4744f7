package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.Output;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The program's entry point. */
public final class Main {

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(arguments).code());
  }

  static ExitStatus run(String... arguments) {
    Locale.setDefault(Locale.ROOT);
    // No option has one of these types, and picocli's converters for them are slow to load.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    var errors =
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
    System.setErr(errors);
    // What a plug-in or a library prints must not get among the data.
    System.setOut(errors);
    Console console =
        new Console(
            System.in,
            Output.standard(),
            errors,
            System.getenv(),
            Output.kindOf("/dev/stderr") == Output.Kind.TERMINAL);
    return new Cli(console).run(arguments);
  }
}
