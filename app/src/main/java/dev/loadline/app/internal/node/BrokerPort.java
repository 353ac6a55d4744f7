package dev.loadline.app.internal.node;

import dev.loadline.app.internal.broker.BrokerStartException;
import dev.loadline.app.internal.broker.EmbeddedBroker;
import java.net.BindException;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the embedded broker on one port across restarts, so that producers find it again. */
final class BrokerPort {

  private static final Logger LOG = LoggerFactory.getLogger(BrokerPort.class);
  private static final String FILE = "broker.port";

  private BrokerPort() {}

  /** A temporary node that has to take another port leaves the last one noted. */
  static EmbeddedBroker startBroker(DataFolder folder, int wanted, Lifetime lifetime) {
    Path data = folder.path().resolve("kafka");
    Optional<Integer> last =
        folder.recall(FILE).filter(text -> text.matches("[0-9]{1,5}")).map(Integer::valueOf);
    EmbeddedBroker broker =
        wanted == 0 && last.isPresent()
            ? startPreferring(data, last.get())
            : EmbeddedBroker.start(data, wanted);
    try {
      if (lifetime == Lifetime.LASTING || last.isEmpty()) {
        String address = broker.bootstrapServers();
        folder.remember(FILE, address.substring(address.lastIndexOf(':') + 1));
      }
      return broker;
    } catch (RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  private static EmbeddedBroker startPreferring(Path data, int port) {
    try {
      return EmbeddedBroker.start(data, port);
    } catch (BrokerStartException e) {
      if (!(e.getCause() instanceof BindException)) {
        throw e;
      }
      LOG.info("The embedded broker's last port, {}, is taken, so it moves to another.", port);
      return EmbeddedBroker.start(data);
    }
  }
}
