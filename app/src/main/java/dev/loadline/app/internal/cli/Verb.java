package dev.loadline.app.internal.cli;

/** One verb of the command line. Picocli sets its fields before it runs. */
interface Verb {

  ExitStatus run(Console console);
}
