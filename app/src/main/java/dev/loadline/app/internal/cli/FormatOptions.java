package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.Format;
import picocli.CommandLine.Option;

/** How a verb prints its data. */
class FormatOptions {

  /** What the two options come to, in whichever order they are given. */
  Format format = Format.TABLE;

  private boolean raw;

  boolean isRaw() {
    return raw;
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (default), csv, or json with one object a line.")
  void setFormat(Format chosen) {
    format = raw ? chosen.raw() : chosen;
  }

  @Option(
      names = "--raw",
      description = "In CSV, puts no ' before text that a spreadsheet would take for a formula.")
  void setRaw(boolean raw) {
    this.raw = raw;
    setFormat(format);
  }
}
