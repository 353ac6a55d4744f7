package dev.loadline.app.internal.cli;

import dev.loadline.store.internal.value.Names;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The encoding of the files that a verb reads by itself. */
class EncodingOption {

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description =
          "The encoding of CSV and JSON files without a byte-order mark, such as windows-1252.")
  @Nullable Charset charset;

  static Charset parse(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "%s is no character set, such as UTF-8 or windows-1252.".formatted(Names.quote(name)),
          unknown);
    }
  }
}
