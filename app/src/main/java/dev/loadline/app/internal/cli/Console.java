package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.Text;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;

/** A verb's surroundings. Data goes to {@code out}, and all else to {@code err}. */
record Console(
    InputStream in,
    Output out,
    PrintStream err,
    Map<String, String> environment,
    boolean errIsTerminal) {

  Console(InputStream in, Output out, PrintStream err, Map<String, String> environment) {
    this(in, out, err, environment, false);
  }

  /** Tells the user something that is not data. */
  void say(String message) {
    Text.lines(message).forEach(err::println);
  }
}
