package dev.loadline.connectors.internal.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.testkit.TestLoader;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SignOffTest extends OnWatchedFolder {
  @Test
  void aWatchHoldsASealedScopeUntilItIsUnsealed() throws IOException {
    write(MON + "a.csv", "a,1");
    start(watch());
    loader.run(Command.seal().scope("Day", "2026-01-05").build());

    write(MON + "a.csv", "a,2");
    write(TUE + "a.csv", "a,3");
    pass(600);

    assertThat(rows()).containsExactly("5 a=1", "6 a=3");
    assertThat(outcomes).filteredOn(Outcome::failed).hasSize(1);
    assertThat(firstScope().state()).isEqualTo(WatchStatus.State.SEALED);

    loader.run(Command.unseal().scope("Day", "2026-01-05").build());
    pass(2);

    assertThat(rows()).containsExactly("5 a=2", "6 a=3");
  }

  @Test
  void aFileThatChangedAfterItsDryRunIsAConflict() throws IOException {
    write(MON + "a.csv", "a,1");
    loader = TestLoader.of(tables().addTopic(topic("trades", csv()).build()).build());
    Command.Builder replace = Command.replace("trades").scope("Day", "2026-01-05");
    String token = loader.run(replace.dryRun(true).build()).token();
    Command approved = replace.dryRun(false).ifUnchangedSince(token).build();

    write(MON + "a.csv", "a,2");
    assertThat(loader.run(approved).errors().getFirst().message())
        .startsWith("The source \"data/2026-01-05/a.csv\" has changed since 0:1.");

    write(MON + "a.csv", "a,1");
    assertThat(loader.run(approved).errors()).isEmpty();
  }

  @Test
  void aDeleteOfAKeyThatIsNotThereIsCounted() throws IOException {
    write(MON + "a.csv", "a,1");
    Channel channel =
        Channel.into("Trades").deleteWhere((row, context) -> row.getInt("Qty") == 0).build();
    loader =
        TestLoader.of(
            tables()
                .addTopic(Topic.named("trades", csv().build()).channel(channel).build())
                .build());
    loader.run(Command.load("trades").all(true).build());

    write(MON + "a.csv", "a,0", "b,0", "c,0", "d,1");

    assertThat(loader.run(Command.load("trades").all(true).build()).tables())
        .containsEntry("Trades", new Outcome.TableCounts(1, 1, 2));
  }
}
