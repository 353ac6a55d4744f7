package dev.loadline.processor.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TestLoaderTest {

  private static final Row ACME = Row.of("Symbol", "ACME", "Price", 1.5);
  private static final Source MISSING_FILES =
      fetch -> {
        throw new IOException("no such folder");
      };

  private final TestLoader loader =
      TestLoader.of(
          Dataset.named("market")
              .addTable(
                  Table.named("Prices")
                      .column("Symbol", ColumnType.STRING)
                      .column("Price", ColumnType.DOUBLE)
                      .key("Symbol")
                      .build())
              .addTopic(Topic.named("ticks", Source.inline()).into("Prices").build())
              .addTopic(Topic.named("closes", MISSING_FILES).into("Prices").build())
              .build());

  @AfterEach
  void close() {
    loader.close();
  }

  @Test
  void loadedRowsOutliveARestart() {
    Outcome outcome = loader.run(Command.load("ticks").rows(ACME).build());
    loader.restart();

    assertThat(outcome.status()).isEqualTo(Outcome.Status.OK);
    assertThat(loader.query("Prices")).containsExactly(ACME);
    assertThat(loader.find("Prices", "ACME")).contains(ACME);
  }

  @Test
  void textThatIsNoCommandGetsAnOutcome() {
    assertThat(loader.run("load it").errors().getFirst().code()).isEqualTo(ErrorCode.BAD_COMMAND);
  }

  @Test
  void suppliedRecordsStandInForTheTopicsSource() {
    assertThat(loader.run(Command.load("closes").build()).failed()).isTrue();

    loader.supply("closes", Row.of("symbol", "ACME", "price", "1.5"));
    loader.run(Command.load("closes").build());

    assertThat(loader.query("Prices")).containsExactly(ACME);
  }

  @Test
  void supplyingAnUnknownTopicNamesTheNearest() {
    assertThatThrownBy(() -> loader.supply("close", ACME))
        .hasMessageContainingAll("There is no topic \"close\".", "closes");
  }

  @Test
  void operationsGetTheTimeThatWasSet() {
    Instant noon = Instant.parse("2026-03-04T12:00:00Z");

    assertThat(loader.setTime(noon).run(Command.load("ticks").rows(ACME).build()).time())
        .isEqualTo(noon);
  }

  @Test
  void aFaultOfTheMachineIsThrownAndARestartTriesTheCommandAgain() {
    loader.supply(
        "closes",
        fetch -> {
          throw new OutOfMemoryError("Java heap space");
        });
    assertThatThrownBy(() -> loader.run(Command.load("closes").build()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("Segment 0 has stopped", "OutOfMemoryError: Java heap space");

    loader.supply("closes", ACME).restart();

    assertThat(loader.query("Prices")).containsExactly(ACME);
  }

  @Test
  void aClosedLoaderSaysSo() {
    loader.close();

    assertThatThrownBy(() -> loader.query("Prices")).hasMessageContaining("has been closed");
    assertThatThrownBy(loader::restart).hasMessageContaining("has been closed");
  }
}
