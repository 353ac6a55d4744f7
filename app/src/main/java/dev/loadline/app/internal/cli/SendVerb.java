package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.protocol.CommandLines;
import dev.loadline.app.internal.protocol.Protocol;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code send}: commands from a file or a pipe. What has arrived goes out as one batch, and the
 * next batch follows its outcomes. It goes on when nobody reads them any more, so that {@code |
 * head} does not decide what is loaded.
 */
final class SendVerb implements Verb {

  /** Leaves room in the body for a last command of any size. */
  private static final int BATCH_BYTES = (Protocol.MAX_BODY_BYTES - Protocol.MAX_COMMAND_BYTES) / 2;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "JSON commands, one a line. Default, or -: standard input")
  String file = "-";

  @Mixin CallOptions call = new CallOptions();

  /** Ends the input. The commands before it are still sent. */
  private @Nullable IOException unreadable;

  @Override
  public ExitStatus run(Console console) {
    try (InputStream input = file.equals("-") ? console.in() : new FileInputStream(file)) {
      return send(new CommandLines(input), console);
    } catch (IOException e) {
      throw new UsageException("The commands cannot be read: " + e.getMessage());
    }
  }

  private ExitStatus send(CommandLines lines, Console console) {
    Replies replies = new Replies(call.format, console);
    // Reading first lets a verb earlier in the pipeline have the data folder before this one.
    List<byte[]> first = nextBatch(lines);
    if (!first.isEmpty()) {
      try (Connection connection = call.connect(console)) {
        sendAll(first, lines, connection.client(), replies, console);
      }
    }
    ExitStatus status = replies.finish();
    if (unreadable != null) {
      console.say(unreadable.getMessage() + " That line, and those after it, were not sent.");
      return status.orWorse(ExitStatus.WRONG_USAGE);
    }
    return status;
  }

  private void sendAll(
      List<byte[]> first, CommandLines lines, NodeClient node, Replies replies, Console console) {
    for (List<byte[]> batch = first; !batch.isEmpty(); batch = nextBatch(lines)) {
      String unsent = "Nothing after line " + lines.lineNumber() + " was sent.";
      try (ProgressBar bar = ProgressBar.following(node, console)) {
        node.send(batch, bar.clearingFor(replies));
      } catch (NoAnswerException e) {
        throw new NoAnswerException(e.getMessage() + "\n" + unsent);
      }
      if (!replies.areAllKnown()) {
        console.say(unsent);
        return;
      }
    }
  }

  /** Waits for one command, and adds those that are at hand. Empty at the end of the input. */
  private List<byte[]> nextBatch(CommandLines lines) {
    List<byte[]> batch = new ArrayList<>();
    try {
      int bytes = 0;
      while (unreadable == null
          && batch.size() < Protocol.MAX_BATCH_COMMANDS
          && bytes < BATCH_BYTES
          && (batch.isEmpty() || lines.hasMoreAtHand())) {
        Optional<byte[]> command = lines.next();
        if (command.isEmpty()) {
          break;
        }
        batch.add(command.get());
        bytes += command.get().length;
      }
    } catch (IOException e) {
      unreadable = e;
    }
    return batch;
  }
}
