package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.ProjectionCalls;
import dev.loadline.store.internal.value.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code reset}: moves a projection's tokens. It changes no table. */
final class ResetVerb implements Verb {
  @Parameters(paramLabel = "PROJECTION", description = "Its name. The Kafka feed's is changes.")
  String projection = "";

  @Option(
      names = "--to",
      paramLabel = "T",
      description = "Goes on from just before this token, command id or time, or from start.")
  @Nullable String to;

  @Option(names = "--rows", description = "Starts again from the current rows.")
  boolean rows;

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    if (rows == (to != null)) {
      throw new UsageException(
          "Give either --to T or --rows, to say where the projection starts again.");
    }
    try (Connection connection = call.connect(console)) {
      List<Long> segments = new ProjectionCalls(connection.client()).reset(projection, to);
      console.say(
          "Projection %s starts again from %s, in %s %s."
              .formatted(
                  projection,
                  to == null ? "the current rows" : Names.quote(to),
                  segments.size(),
                  segments.size() == 1 ? "segment" : "segments"));
      return ExitStatus.DONE;
    }
  }
}
