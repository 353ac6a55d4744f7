package dev.loadline.app.internal.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;

/** A broker that takes only SASL logins, and allows a user nothing that no ACL grants. */
public final class SecuredBroker implements AutoCloseable {

  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required";

  private final BrokerFolder folder;
  private final KafkaRaftServer server;
  private final String address;

  /** Knows the users admin, node and producer. */
  public SecuredBroker(Path path) throws Exception {
    folder = BrokerFolder.lock(path);
    BrokerSettings plain = onFreePorts(folder.formattedLog());
    address = plain.clientAddress();
    Properties settings = plain.properties();
    settings.put("listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("inter.broker.listener.name", "PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put(
        "listener.name.plaintext.plain.sasl.jaas.config",
        "%s username=admin password=\"%s\" user_admin=\"%2$s\" user_node=\"%s\" user_producer=\"%s\";"
            .formatted(LOGIN, passwordOf("admin"), passwordOf("node"), passwordOf("producer")));
    settings.put("authorizer.class.name", StandardAuthorizer.class.getName());
    // Only the controller's own listener lets anybody in without a login.
    settings.put("super.users", "User:admin;User:ANONYMOUS");
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
  }

  public static String passwordOf(String user) {
    return "secret-of-" + user;
  }

  public Map<String, String> login(String user) {
    return login(user, passwordOf(user));
  }

  public Map<String, String> login(String user, String password) {
    return Map.of(
        "bootstrap.servers",
        address,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        "%s username=%s password=\"%s\";".formatted(LOGIN, user, password));
  }

  @Override
  public void close() {
    try (folder) {
      server.shutdown();
      server.awaitShutdown();
    }
  }

  private static BrokerSettings onFreePorts(Path log) throws IOException {
    try (ServerSocket clients = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return new BrokerSettings(log, clients.getLocalPort(), controller.getLocalPort());
    }
  }
}
