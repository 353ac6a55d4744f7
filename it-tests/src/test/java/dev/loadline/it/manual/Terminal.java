package dev.loadline.it.manual;

import dev.loadline.it.fixture.Installed;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A reader's shell, which starts in a checkout and keeps its folder and {@code PATH} from script to
 * script, and a second one for the node.
 */
final class Terminal implements AutoCloseable {

  private static final List<String> LINKED = List.of("loadline", "examples");

  private final Path temporary;
  private @Nullable NodeProcess node;

  Terminal(Path temporary) throws IOException {
    this.temporary = temporary;
    Path checkout = Files.createDirectory(temporary.resolve("checkout"));
    for (String name : LINKED) {
      Files.createSymbolicLink(checkout.resolve(name), Path.of("..", name).toRealPath());
    }
    Files.writeString(temporary.resolve("session"), "cd checkout");
  }

  /** All that the script prints, with a line for each command that fails. */
  String type(String script) {
    String session =
        """
        exec 2>&1
        . "$TMPDIR/session"
        trap 'echo "(exit status $?)"' ERR
        %s
        printf 'PATH=%%q; cd %%q' "$PATH" "$PWD" > "$TMPDIR/session"
        printf %%s "$PWD" > "$TMPDIR/folder"
        """
            .formatted(withThisMachinesNames(script));
    return Program.in(temporary).with("TMPDIR", temporary.toString()).shell(session).out();
  }

  private String withThisMachinesNames(String script) {
    String own = node == null ? script : script.replace(":5470", ":" + node.postgresPort());
    return own.contains("python3 ") ? own.replace("python3 ", Installed.python() + " ") : own;
  }

  /** Stops the node, if there is one, and starts it in the shell's folder on a free port. */
  void restartNode() throws IOException {
    if (node != null) {
      node.process().terminate();
    }
    node = Program.in(Path.of(Files.readString(temporary.resolve("folder")))).startNode();
  }

  @Override
  public void close() throws IOException {
    if (node != null) {
      node.close();
    }
    for (String name : LINKED) {
      Files.delete(temporary.resolve("checkout").resolve(name));
    }
  }
}
