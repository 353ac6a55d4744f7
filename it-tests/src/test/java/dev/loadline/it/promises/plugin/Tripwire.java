package dev.loadline.it.promises.plugin;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Set;

/** The last step of each operation. With all rows written, it does what the command's id says. */
public final class Tripwire implements DataOperationTrigger {

  public static final String THROW = "throw";
  public static final String HALT = "halt";
  public static final int HALT_STATUS = 77;

  /** Followed by a port of the test's: connects, and waits until the test hangs up. */
  public static final String HOLD = "hold-";

  @Override
  public Set<String> inputs() {
    return Set.of("Days", "Tally");
  }

  @Override
  public Set<String> outputs() {
    return Set.of();
  }

  @Override
  public void run(Transaction transaction, OperationContext context) throws IOException {
    String id = context.commandId();
    if (id.startsWith(THROW)) {
      throw new IllegalStateException("the limit is breached");
    } else if (id.startsWith(HALT)) {
      Runtime.getRuntime().halt(HALT_STATUS);
    } else if (id.startsWith(HOLD)) {
      int port = Integer.parseInt(id.substring(HOLD.length()));
      try (Socket test = new Socket(InetAddress.getLoopbackAddress(), port)) {
        test.getInputStream().readAllBytes();
      }
    }
  }
}
