package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.preview.Preview;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads topics as a load would, to count their bad rows. */
final class TrialReading implements Preview.Viewer {

  private final Definition dataset;
  private long badRows;
  private String first = "";

  TrialReading(Definition dataset) {
    this.dataset = dataset;
  }

  /** Throws a {@code LoadException} if no {@code maxRejects} would let the topic load. */
  void read(String name, Scope scope) {
    Preview preview = new Preview(dataset, name, scope, Instant.now());
    Topic topic = preview.topics().getFirst();
    preview.run(topic, topic.source(), this);
  }

  long badRows() {
    return badRows;
  }

  Optional<String> complaint() {
    return badRows == 0
        ? Optional.empty()
        : Optional.of(
            "A load will meet %s, which loadline preview lists. The first: %s"
                .formatted(Text.count(badRows, "bad row"), first));
  }

  @Override
  public void reject(LoadError error) {
    if (badRows++ == 0) {
      first = error.message();
    }
  }

  @Override
  public boolean wantsMore() {
    return true;
  }

  @Override
  public void row(String table, List<@Nullable Object> values) {}

  @Override
  public void deletion(String table, List<@Nullable Object> key) {}
}
