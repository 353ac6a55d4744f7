package dev.loadline.processor.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.internal.json.CommandJson;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Tests that run commands on a dataset of their own. */
@Timeout(60)
abstract class OnTestLoader {

  TestLoader loader;
  private Dataset dataset;

  @AfterEach
  void close() {
    if (loader != null) {
      loader.close();
    }
  }

  void start(DatasetBuilder builder) {
    dataset = builder.build();
    loader = TestLoader.of(dataset);
  }

  /** Runs a command that must not fail. */
  Outcome run(Command.Builder command) {
    Outcome outcome = loader.run(command.build());
    assertThat(outcome.failed()).as("%s", outcome.errors()).isFalse();
    return outcome;
  }

  Outcome load(Row... trades) {
    return run(Command.load("trades").rows(trades));
  }

  /** The message of a command that must fail, and leave every table as it was. */
  String failure(ErrorCode code, Command.Builder command) {
    return failure(code, new String(CommandJson.write(command.build()), UTF_8));
  }

  String failure(ErrorCode code, String json) {
    List<List<Row>> before = everyTable();
    Outcome outcome = loader.run(json);
    assertThat(outcome.status()).isEqualTo(Outcome.Status.FAILED);
    LoadError cause = outcome.errors().getFirst();
    assertThat(cause.code()).as(cause.message()).isEqualTo(code);
    assertThat(everyTable()).isEqualTo(before);
    return cause.message();
  }

  List<Row> rows(String table) {
    return loader.query(table).list();
  }

  List<List<Row>> everyTable() {
    return dataset.tables().stream().map(table -> rows(table.name())).toList();
  }

  static List<String> steps(Outcome outcome) {
    return outcome.steps().stream().map(Outcome.Step::name).toList();
  }

  /** Read, loaded, rejected, filtered and superseded, of the only source. */
  static List<Long> counts(Outcome outcome) {
    assertThat(outcome.sources()).hasSize(1);
    Outcome.SourceCounts source = outcome.sources().getFirst();
    return List.of(
        source.read(), source.loaded(), source.rejected(), source.filtered(), source.superseded());
  }
}
