package dev.loadline.processor.internal.command.json;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.Table;
import java.util.List;
import java.util.stream.Stream;

/** Outcomes on their way to whoever asked. */
public final class Outcomes {

  private Outcomes() {}

  /**
   * The outcome as it is published: at most 100 sources and 100 errors, and less than 256 KiB of
   * JSON. {@code omitted} is set if anything was left out or cut short.
   */
  public static Outcome capped(Outcome outcome) {
    return OutcomeCap.apply(outcome);
  }

  /** The JSON of the {@link #capped} outcome, given that of the whole. */
  public static byte[] published(Outcome outcome, byte[] whole) {
    return OutcomeCap.leavesAlone(outcome, whole) ? whole : OutcomeJson.write(capped(outcome));
  }

  /** What an outcome says was asked, in the fields that its command had. */
  public static byte[] commandOf(Outcome.Request asked) {
    return JsonText.object(json -> OutcomeJson.request(json, asked));
  }

  /** Whether one segment's part of an outcome may stand for a change to its rows of the table. */
  public static boolean mayHaveChanged(Outcome outcome, Table table) {
    Outcome.TableCounts counts = outcome.tables().get(table.name());
    // Only its coordinator counts what a joint command does to a reference table.
    boolean uncounted = outcome.parts() > 1 && table.partitionBy().isEmpty();
    return (counts == null ? uncounted : counts.written() + counts.deleted() > 0)
        && !outcome.failed()
        && !outcome.duplicate()
        && outcome.diff() == null;
  }

  public static Outcome withError(Outcome outcome, LoadError further) {
    return new Outcome(
        outcome.id(),
        outcome.status(),
        outcome.duplicate(),
        outcome.segment(),
        outcome.parts(),
        outcome.token(),
        outcome.position(),
        outcome.time(),
        outcome.command(),
        outcome.tables(),
        outcome.diff(),
        outcome.sources(),
        outcome.steps(),
        Stream.concat(Stream.of(further), outcome.errors().stream()).toList(),
        outcome.omitted());
  }

  /** The {@link #merge merged} outcome, given the JSON of its parts. */
  public static Outcome read(List<byte[]> parts) {
    return merge(parts.stream().map(OutcomeJson::read).toList());
  }

  /** One answer from the parts that segments gave to one command. There is at least one part. */
  public static Outcome merge(List<Outcome> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("An outcome needs at least one part.");
    }
    return parts.size() == 1 ? parts.getFirst() : new OutcomeMerge(parts).merged();
  }
}
