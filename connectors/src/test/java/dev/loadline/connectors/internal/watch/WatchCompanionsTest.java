package dev.loadline.connectors.internal.watch;

import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Topics that a watch reads with each scope, and that do not make it fire. */
class WatchCompanionsTest extends OnWatchedFolder {

  private void startBeside(Source products) throws IOException {
    write(MON + "a.csv", "a,1");
    start(
        tables()
            .addTable(
                Table.named("Products").column("Id", STRING).column("Qty", INT).key("Id").build())
            .addTopic(Topic.named("products", products).into("Products").build())
            .addTopic(topic("trades", csv()).build())
            .addWatch(
                Watch.named("landing", "products", "trades")
                    .operation(OperationType.LOAD)
                    .waitAfterLastChange(Duration.ZERO)
                    .build()));
  }

  @Test
  void aScopeWaitsForSuchAFileAndIsTriedAgainOnceThatIsCorrected() throws IOException {
    startBeside(CsvSource.at(folder, "products.csv").build());
    assertThat(firstScope().state()).isEqualTo(WatchStatus.State.INCOMPLETE);
    assertThat(firstScope().detail()).contains("products.csv");

    write("products.csv", "p,many");
    pass(5);
    assertThat(outcomes).singleElement().matches(outcome -> outcome.failed());

    write("products.csv", "p,1");
    pass(1);
    assertThat(rows()).containsExactly("5 a=1");

    write("products.csv", "p,2");
    pass(5);
    assertThat(outcomes).hasSize(2);
  }

  @Test
  void aSourceThatWasDownIsTriedAgainAfterFiveMinutes() throws IOException {
    AtomicBoolean down = new AtomicBoolean(true);
    write("products.csv", "p,1");
    startBeside(
        fetch -> {
          if (down.get()) {
            throw new LoadException(ErrorCode.SOURCE_FAILED, "The database does not answer.");
          }
          CsvSource.at(folder, "products.csv").build().fetch(fetch);
        });
    assertThat(firstScope().firesAt()).isEqualTo(loader.time().plusSeconds(300));
    down.set(false);
    jump(Duration.ofSeconds(299));
    assertThat(outcomes).hasSize(1);
    pass(1);
    assertThat(rows()).containsExactly("5 a=1");
  }

  @Test
  void aFailureThatBlamesNoPossibleFileStopsNoWatch() throws IOException {
    startBeside(
        fetch -> {
          throw new LoadException(LoadError.of(ErrorCode.BAD_ROW, "It is bad.").inFile("a\0b"));
        });
    assertThat(firstScope().state()).isEqualTo(WatchStatus.State.FAILED);
  }
}
