package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.output.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs the verbs that need no node, in this JVM, on a dataset file in a temporary folder. */
abstract class InShell {

  record Result(ExitStatus status, String out, String err) {}

  @TempDir Path folder;

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Result run(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            new Output(out, Output.Kind.FILE),
            new PrintStream(err, true, UTF_8),
            Map.of());
    String[] line =
        Stream.concat(Arrays.stream(arguments), Stream.of("-c", folder.resolve("loadline.yaml")))
            .map(Object::toString)
            .toArray(String[]::new);
    return new Result(new Cli(console).run(line), out.toString(UTF_8), err.toString(UTF_8));
  }
}
