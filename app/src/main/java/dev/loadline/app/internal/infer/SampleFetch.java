package dev.loadline.app.internal.infer;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.expression.TrialContext;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** A fetch for no topic and no scope. */
record SampleFetch(Function<Header, Records> reader) implements Fetch {

  static void run(Source source, Function<Header, Records> reader) {
    try {
      source.fetch(new SampleFetch(reader));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String topic() {
    return "sample";
  }

  @Override
  public OperationContext operation() {
    return TrialContext.ofPreview(List.of(topic()), Scope.EMPTY, Instant.EPOCH);
  }

  @Override
  public List<String> files() {
    return List.of();
  }

  @Override
  public boolean optional() {
    return false;
  }

  @Override
  public ColumnType typeOf(String placeholder) {
    return ColumnType.STRING;
  }

  @Override
  public Records open(Header header) {
    return reader.apply(header);
  }
}
