package dev.loadline.it.production;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.broker.SecuredBroker;
import dev.loadline.connectors.client.LoadlineClient;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.processor.command.Command;
import dev.loadline.store.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on a broker with SASL, with exactly the ACLs that the manual lists. */
class SecuredKafkaIT {

  private static final Pattern GRANT =
      Pattern.compile("\\| (node|producer) \\| (\\w+) \\| `(.+?)(\\*?)` \\| ([\\w, ]+) \\|.*");

  private static final String DATASET =
      """
      name: ${NAME}
      kafka:
        bootstrap.servers: ${SERVERS}
        security.protocol: SASL_PLAINTEXT
        sasl.mechanism: PLAIN
        sasl.jaas.config: ${LOGIN}
        sasl.client.callback.handler.class: AcmeHandler
      snapshots: {folder: snapshots, keep: 1}
      tables:
        Prices: {columns: {Item: string, Price: double}, key: [Item], changes: true}
      topics:
        prices: {inline: {}, table: Prices}
      """;

  /** Like a cloud's login, it has a module and a callback handler, which only plugins/ holds. */
  private static final Map<String, String> PLUGIN =
      Map.of(
          "AcmeLogin",
          "org.apache.kafka.common.security.plain.PlainLoginModule",
          "AcmeHandler",
          "org.apache.kafka.common.security.authenticator.SaslClientCallbackHandler");

  @TempDir static Path classes;
  private static SecuredBroker broker;
  private static Admin admin;

  @TempDir Path folder;

  @BeforeAll
  static void startBroker(@TempDir Path data) throws Exception {
    broker = new SecuredBroker(data);
    admin = Admin.create(Map.copyOf(broker.login("admin")));
    List<AclBinding> grants = grantsInTheManual("shop");
    admin.createAcls(grants).all().get();
    eventually()
        .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(grants));
  }

  @BeforeAll
  static void compilePlugin() throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    for (var type : PLUGIN.entrySet()) {
      String source = "public class %s extends %s {}".formatted(type.getKey(), type.getValue());
      arguments.add(Files.writeString(classes.resolve(type.getKey() + ".java"), source).toString());
    }
    assertThat(runTool("javac", arguments.toArray(String[]::new))).isZero();
  }

  @AfterAll
  static void stopBroker() {
    admin.close();
    broker.close();
  }

  @Test
  void theListedRightsAreEnoughToLoadPublishChangesAndTrim() {
    Program program = program("shop", broker.login("node"));
    try (NodeProcess node = program.startNode();
        LoadlineClient producer = LoadlineClient.connect("shop", broker.login("producer"))) {
      Command load = Command.load("prices").rows(Row.of("Item", "tea", "Price", 2.5)).build();

      assertThat(producer.run(load, Duration.ofMinutes(1)).errors()).isEmpty();

      assertThat(node.rows("Prices", "Item", "Price")).containsExactly("tea 2.5");
      eventually().until(() -> offset("shop.changes", OffsetSpec.latest()) > 0);
      eventually()
          .untilAsserted(
              () -> {
                assertThat(node.post("/v1/snapshots", "").json().get("faults")).isEmpty();
                assertThat(offset("shop.journal", OffsetSpec.earliest())).isPositive();
              });
      assertThat(node.process().terminate().err())
          .doesNotContain("ERROR", "denied", SecuredBroker.passwordOf("node"));
    }
  }

  @Test
  void aMissingPluginIsNamed() throws IOException {
    Program program = program("shop", broker.login("node"));
    Files.delete(folder.resolve("plugins/acme.jar"));

    assertThat(program.run("check").err())
        .contains(
            "Class AcmeHandler could not be found. Put the class's jar, and those that it needs,"
                + " in plugins/.");
  }

  @Test
  void aWrongPasswordIsNamedAndNotShown() {
    Call.Result refused = program("shop", broker.login("node", "a-wrong-one")).run("run");

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("refused the login").doesNotContain("a-wrong-one");
  }

  @Test
  void aMissingRightIsNamed() {
    Call.Result refused = program("other", broker.login("node")).run("run");

    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err())
        .contains("denied it", "other.")
        .doesNotContain(SecuredBroker.passwordOf("node"));
  }

  private Program program(String name, Map<String, String> login) {
    Program program =
        Program.in(folder)
            .with("LOADLINE_LOG", "debug")
            .with("NAME", name)
            .with("SERVERS", login.get("bootstrap.servers"))
            .with("LOGIN", login.get("sasl.jaas.config").replaceFirst("\\S+", "AcmeLogin"));
    program.write("loadline.yaml", DATASET);
    String jar = program.write("plugins/acme.jar", "").toString();
    assertThat(runTool("jar", "-cf", jar, "-C", classes.toString(), ".")).isZero();
    return program;
  }

  private static int runTool(String name, String... arguments) {
    return ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments);
  }

  private static String withUnderscores(String camelCase) {
    return camelCase.replaceAll("(?<=[a-z])(?=[A-Z])", "_");
  }

  private static long offset(String topic, OffsetSpec spec) throws Exception {
    TopicPartition first = new TopicPartition(topic, 0);
    return admin.listOffsets(Map.of(first, spec)).partitionResult(first).get().offset();
  }

  private static List<AclBinding> grantsInTheManual(String dataset) throws IOException {
    List<AclBinding> grants = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("../docs/kafka.md"))) {
      Matcher row = GRANT.matcher(line);
      for (String operation : row.matches() ? row.group(5).split(", ", -1) : new String[0]) {
        for (String name : row.group(3).split("`, `", -1)) {
          grants.add(
              new AclBinding(
                  new ResourcePattern(
                      ResourceType.fromString(withUnderscores(row.group(2))),
                      name.replace("<name>", dataset),
                      row.group(4).isEmpty() ? PatternType.LITERAL : PatternType.PREFIXED),
                  new AccessControlEntry(
                      "User:" + row.group(1),
                      "*",
                      AclOperation.fromString(withUnderscores(operation)),
                      AclPermissionType.ALLOW)));
        }
      }
    }
    return grants;
  }
}
