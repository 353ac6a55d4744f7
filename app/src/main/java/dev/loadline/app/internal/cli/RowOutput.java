package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.FrameStream;
import dev.loadline.app.internal.client.QueryFailedException;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.client.RowStream;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.Output;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.store.internal.value.Names;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the rows of a read go: to standard output, or into a file that is whole or absent. */
final class RowOutput {

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "Writes the rows to a .csv, .jsonl, .parquet or .xlsx file, whole or not at all.")
  @Nullable Path file;

  /** The media type to ask the node for. It finds what is wrong before a node has to start. */
  String accepted(FormatOptions options, Console console) {
    if (file == null) {
      return options.format.readyMade(console.out()).orElse(RowAnswer.JSON);
    }
    String name = String.valueOf(file.getFileName());
    FileType type =
        FileType.ofEnding(name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "")
            .orElseThrow(
                () ->
                    new UsageException(
                        "--output takes a name that ends in .csv, .jsonl, .parquet or .xlsx, and not "
                            + Names.quote(name)
                            + "."));
    if (Files.isDirectory(file) || !Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new UsageException(
          "%s cannot be written: %s."
              .formatted(
                  file, Files.isDirectory(file) ? "it is a folder" : "its folder is missing"));
    }
    return (type == FileType.CSV && options.isRaw() ? FileType.RAW_CSV : type).framed();
  }

  void write(RowAnswer answer, Format format, Console console) {
    write(answer, columns -> format.rows(columns, console.out()), console);
  }

  /** {@code writers} makes what prints rows with these columns. */
  void write(RowAnswer answer, Function<List<String>, RowWriter> writers, Console console) {
    if (file == null) {
      print(answer, writers, console.out());
    } else if (answer instanceof FrameStream frames) {
      save(frames, file);
    } else {
      throw new UsageException("The node is too old for --output. " + file + " was not written.");
    }
  }

  private static void print(
      RowAnswer answer, Function<List<String>, RowWriter> writers, Output output) {
    try {
      switch (answer) {
        case RowStream rows -> {
          RowWriter writer = writers.apply(rows.columns());
          for (var row = rows.next(); row.isPresent() && !output.readerLeft(); row = rows.next()) {
            writer.write(row.get());
          }
          writer.finish();
        }
        case FrameStream frames -> {
          while (!output.readerLeft() && frames.next()) {
            output.bytes(frames.bytes(), frames.length());
          }
        }
      }
    } finally {
      output.flush();
    }
  }

  /** A file that is there keeps its rights, and stays as it is until the new one is whole. */
  private static void save(FrameStream frames, Path file) {
    Path part = file.resolveSibling(".loadline-" + UUID.randomUUID() + ".part");
    try {
      Path target = Files.exists(file) ? file.toRealPath() : file;
      part = target.resolveSibling(part.getFileName());
      part.toFile().deleteOnExit();
      try (FileOutputStream out = new FileOutputStream(part.toFile())) {
        if (Files.exists(target)) {
          Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(target));
        }
        while (frames.next()) {
          out.write(frames.bytes(), 0, frames.length());
        }
        out.getChannel().force(false);
      }
      Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (QueryFailedException failed) {
      throw failed.followedBy(file + " was not written.");
    } catch (IOException e) {
      throw new UsageException(file + " was not written: " + e.getMessage());
    } finally {
      var unused = part.toFile().delete();
    }
  }
}
