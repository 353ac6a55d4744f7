package dev.loadline.it.jdbc;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.it.fixture.PostgresServer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.testkit.TestLoader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test of the topic {@code t}, whose query feeds the table {@code T}. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class OnPostgres {

  static final String SESSIONS = "FROM pg_stat_activity WHERE application_name = 'loadline'";

  @TempDir Path folder;
  PostgresServer postgres;
  TestLoader loader;

  // What the next call of define writes into the dataset file.
  String url;
  String password = PostgresServer.PASSWORD;
  String table = "columns: {Id: long}, key: Id";
  String jdbcOptions = "";
  String topicOptions = "";
  String otherTopics = "";

  @BeforeEach
  void findServer() {
    postgres = PostgresServer.shared();
    url = postgres.url();
  }

  @AfterEach
  void leavesNoSessionBehind() {
    if (loader != null) {
      loader.close();
      eventually().until(() -> postgres.sql("SELECT query " + SESSIONS), List::isEmpty);
    }
  }

  void define(String query) {
    String yaml =
        """
        name: test
        tables:
          T: {%s}
        topics:
          %s
          t:
            table: T
            %s
            jdbc:
              url: ${URL}
              user: ${USER}
              password: ${PASSWORD}
              query: ${QUERY}
              %s
        """
            .formatted(table, otherTopics, topicOptions, jdbcOptions);
    Map<String, String> environment =
        Map.of("URL", url, "USER", PostgresServer.USER, "PASSWORD", password, "QUERY", query);
    if (loader != null) {
      loader.close();
    }
    try {
      Path file = Files.writeString(folder.resolve("loadline.yaml"), yaml);
      loader = TestLoader.of(DatasetFile.read(file, environment).dataset());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Outcome load(String query) {
    define(query);
    return loader.run(Command.load("t").build());
  }

  List<Object> column(String name) {
    return loader.query("T").list().stream().map(row -> row.get(name)).toList();
  }

  static void succeeded(Outcome outcome) {
    assertThat(outcome.errors()).isEmpty();
    assertThat(outcome.status()).isEqualTo(Outcome.Status.OK);
  }

  /** The message of a failure, which must have this code. */
  static String failure(ErrorCode code, Outcome outcome) {
    assertThat(outcome.status()).isEqualTo(Outcome.Status.FAILED);
    assertThat(outcome.errors().getFirst().code()).as("%s", outcome.errors()).isEqualTo(code);
    return outcome.errors().getFirst().message();
  }
}
