package dev.loadline.processor.internal.operation;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.WatchParameters;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.Row;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Change;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * State in hidden tables that commits with the operations that change it, so that it always agrees
 * with their rows. Each method refuses a command by throwing a {@code LoadException}.
 */
public interface CommittedState {

  /** One operation's part in the state. For the operation's thread. */
  interface Update {

    /** Asked once for each topic, before it is fetched. */
    Optional<FetchState> fetching(Topic topic);

    /**
     * The topic's rows are written, and its step is still open to further changes.
     *
     * @param unloaded what the operation took from the tables before it loaded, for any topic
     */
    default void loaded(Topic topic, List<Removal> unloaded, Consumer<Change> changes) {}

    /** The operation's last steps, which change the state. */
    List<Step> steps(List<Outcome.SourceCounts> sources);
  }

  /** Runs a command that is about the state alone. Empty for any other. */
  Optional<OperationResult> run(
      SegmentContext segmentContext,
      Command command,
      WatchParameters watchParameters,
      StoreTransaction base);

  /** Gives the segments that are to hold a row of the state, whichever held it before. */
  Function<Row, IntStream> placement(Definition dataset);

  /** The steps that keep the state true of columns that have been renamed. It applies none. */
  List<Step> followRenames(Definition dataset, StoreTransaction base);

  /** Called before an operation does anything, with its transaction. */
  Update begin(SegmentContext segmentContext, Request request, StoreTransaction transaction);
}
