package dev.loadline.processor.internal.loader;

import static dev.loadline.processor.rules.Trading.inline;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.memory.MemoryTokenStore;
import dev.loadline.processor.projection.Projection;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.util.List;

/** Tests of a projection over one small table. */
abstract class OnSteppedFeed extends OnSteppedNode {
  MemoryTokenStore tokens = new MemoryTokenStore();
  final FeedLog log = new FeedLog();
  SteppedFeed feed;

  static Table.Builder tradesTable() {
    return Table.named("Trades")
        .column("Id", ColumnType.STRING)
        .column("Quantity", ColumnType.INT)
        .column("Reviewed", ColumnType.BOOLEAN)
        .key("Id");
  }

  static DatasetBuilder desk(Table.Builder trades) {
    return Dataset.named("desk").addTable(trades.build()).addTopic(inline("trades", "Trades"));
  }

  static DatasetBuilder desk() {
    return desk(tradesTable().publishChanges());
  }

  static Row trade(String id, int quantity) {
    return Row.of("Id", id, "Quantity", quantity, "Reviewed", true);
  }

  static Command.Builder replace(Row... trades) {
    return Command.replace("trades").all(true).rows(trades);
  }

  void start(DatasetBuilder dataset) {
    node.start(dataset);
    follow(Projection.of(log));
  }

  void follow(Projection projection) {
    feed = new SteppedFeed(node, tokens, projection, 1 << 20);
  }

  Outcome commit(Command.Builder command) {
    Outcome outcome = node.run(command);
    assertThat(outcome.errors()).isEmpty();
    return outcome;
  }

  /** What the log has had since it was last asked, once the projection has caught up. */
  List<String> news() {
    feed.flush();
    return log.take();
  }

  List<String> newsOf(Command.Builder command) {
    news();
    commit(command.id("c" + node.commands.end()));
    return news();
  }
}
