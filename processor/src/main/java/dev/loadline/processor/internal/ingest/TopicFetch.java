package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.Outcome.SourceCounts;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.command.request.UserCode;
import dev.loadline.processor.internal.dataset.builtin.InlineFetch;
import dev.loadline.processor.internal.ingest.split.HeaderFit;
import dev.loadline.processor.internal.ingest.split.RestartableFetch;
import dev.loadline.processor.internal.ingest.split.ScratchFetch;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.parallel.WorkerPool;
import dev.loadline.store.internal.view.Change;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fetches one topic for one operation. It reads the transaction, and writes nothing to it. */
public final class TopicFetch
    implements Fetch,
        InlineFetch,
        FetchState.Carrier,
        RestartableFetch,
        ScratchFetch,
        HeaderFit.Judge {

  private record Context(OperationContext operation, Tables tables, Optional<String> file)
      implements ChannelContext {}

  private final FetchContext fetchContext;
  private final Topic topic;
  private final Source origin;
  private final WorkerPool workerPool;
  private volatile RecordCounts recordCounts;
  private final @Nullable PreviewListener listener;
  private final List<Runnable> lastChecks = new ArrayList<>();
  private final TopicTables inputs;
  private final List<Map<String, Object>> pathValues = new ArrayList<>();
  private @Nullable SourceRecords current;
  private @Nullable LoadException failure;
  private @Nullable OutOfMemoryError outOfMemory;
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private volatile boolean over;
  private volatile @Nullable String file;
  private volatile boolean hasRead;
  private volatile long bytesRead;
  private volatile long totalBytes;

  public TopicFetch(FetchContext fetchContext, Topic topic, Source origin, WorkerPool workerPool) {
    this(fetchContext, topic, origin, workerPool, null);
  }

  public TopicFetch(
      FetchContext fetchContext, Topic topic, Source origin, PreviewListener listener) {
    this(fetchContext, topic, origin, WorkerPool.ALONE, listener);
  }

  private TopicFetch(
      FetchContext fetchContext,
      Topic topic,
      Source origin,
      WorkerPool workerPool,
      @Nullable PreviewListener listener) {
    this.workerPool = workerPool;
    this.listener = listener;
    this.fetchContext = fetchContext;
    this.origin = origin;
    this.topic = topic;
    inputs = new TopicTables(fetchContext, topic, workerPool);
    recordCounts = newRecordCounts();
  }

  /** The topic's rows, or a {@link LoadException}. */
  public FetchResult run() {
    try {
      List<Change.Write> writes = readAndSort();
      recordCounts.rejects().requireAllowed();
      FetchResult delivery =
          new FetchResult(
              writes,
              recordCounts.counts(),
              pathValues,
              List.copyOf(recordCounts.rejects().listed().values()),
              this::runLastChecks);
      boolean isRightlyEmpty =
          delivery.sources().isEmpty() && state().filter(FetchState::mayFindNothing).isPresent();
      if (!isRightlyEmpty) {
        CompletenessCheck.check(fetchContext.request(), topic, delivery.sources());
      }
      return delivery;
    } finally {
      close();
    }
  }

  private List<Change.Write> readAndSort() {
    try {
      read(origin);
      List<Change.Write> writes = inputs.sort(recordCounts);
      try {
        recordCounts.findRowsOfRepeatedKeys();
      } catch (RuntimeException e) {
        throw sourceFailure(e);
      }
      return writes;
    } catch (LoadException fault) {
      throw recordCounts.rejects().before(fault);
    }
  }

  /** Takes the rows of several commands, in the place of the request's. Nothing if any is bad. */
  public Optional<SeriesRows> series(List<List<Row>> commands) {
    List<Row> rows = new ArrayList<>();
    int[] ends = new int[commands.size()];
    for (int i = 0; i < ends.length; i++) {
      rows.addAll(commands.get(i));
      ends[i] = rows.size();
    }
    try {
      read(fetch -> InlineRows.deliver(rows, fetch));
      return recordCounts.hasRejected()
          ? Optional.empty()
          : inputs
              .sortAsSeries(ends)
              .map(tables -> new SeriesRows(topic, tables, ends, recordCounts.counts().getFirst()));
    } catch (LoadException forItsCommandToMeet) {
      return Optional.empty();
    } finally {
      close();
    }
  }

  /** Shows the rows to the listener, and accounts for those that were read before it ended. */
  public List<SourceCounts> preview() {
    try {
      try {
        read(origin);
      } catch (LoadException e) {
        if (listener == null || !listener.hasEnded()) {
          throw e;
        }
      }
      inputs.sortEach(recordCounts);
      return recordCounts.counts();
    } finally {
      close();
    }
  }

  @Override
  public boolean mayRestart() {
    return listener == null && pathValues.isEmpty();
  }

  @Override
  public void restart() {
    dropRecords();
    current = null;
    failure = null;

    pathValues.clear();
    recordCounts = newRecordCounts();
  }

  @Override
  public Path newScratchFile() {
    return fetchContext.transaction().scratch().newSibling();
  }

  private RecordCounts newRecordCounts() {
    return new RecordCounts(
        topic, fetchContext.request().command().maxRejects().orElse(topic.maxRejects()), listener);
  }

  private void close() {
    over = true;
    dropRecords();
  }

  private void dropRecords() {
    if (current != null) {
      current.cancel();
    }
    inputs.clear();
  }

  /** Any thread may call it. */
  public FetchProgress progress() {
    return new FetchProgress(
        Objects.requireNonNullElse(file, topic.name()),
        hasRead,
        recordCounts.records(),
        bytesRead,
        totalBytes);
  }

  @Override
  public void progress(long read, long total) {
    fetchContext.transaction().scratch().checkGuard();
    totalBytes = total;
    bytesRead = read;
  }

  /** Makes {@link #run} give up at its next record. Any thread may call it. */
  public void cancel() {
    over = true;
    cancelled.complete(true);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failed wake-up must not hide the first failure.
  public void onCancel(Runnable action) {
    cancelled.thenRun(action);
  }

  private void read(Source source) {
    try {
      source.fetch(this);
      endRecords();
    } catch (Throwable thrown) {
      LoadException cause = sourceFailure(thrown);
      takeRecordsBeforeFailure();
      failed(cause);
    }
    hasRead = true;
    // The first failure stands, even if the source caught or wrapped it.
    if (outOfMemory != null) {
      throw outOfMemory;
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void endRecords() {
    if (current != null) {
      current.end();
    }
  }

  /** A fault among the records that the source gave comes before the source's own. */
  private void takeRecordsBeforeFailure() {
    if (current != null && current.isIntact() && failure == null && outOfMemory == null && !over) {
      try {
        current.end();
      } catch (RuntimeException e) {
        failed(sourceFailure(e));
      }
    }
  }

  private void runLastChecks() {
    try {
      lastChecks.forEach(Runnable::run);
    } catch (Throwable thrown) {
      throw sourceFailure(thrown);
    }
  }

  private LoadException sourceFailure(Throwable thrown) {
    return UserCode.failure(ErrorCode.SOURCE_FAILED, "The source of topic " + topic.name(), thrown);
  }

  @Override
  public Records open(Header header) {
    requireRunning();
    endRecords();
    file = header.file();
    RecordCounts.Source source = recordCounts.open(header);
    if (source.header.equals(header)) {
      pathValues.add(header.pathValues());
    }
    try {
      SourceParsers parsers =
          origin.equals(Source.inline()) ? null : new SourceParsers(header, source.notes::add);
      BoundHeader bound =
          parsers == null
              ? fetchContext.inlineHeaders().bind(fetchContext, topic, header)
              : BoundHeader.of(fetchContext, topic, header, parsers);
      current =
          new SourceRecords(
              this,
              source,
              loader(header, source, bound),
              header.fields().size(),
              bound.uses(),
              header.lookAhead() == null ? null : parsers);
      return current;
    } catch (LoadException e) {
      throw failed(e);
    }
  }

  private BatchLoader loader(Header header, RecordCounts.Source source, BoundHeader bound) {
    Tables tables =
        new CurrentTables(fetchContext.transaction().tables(this::requireNotOver), fetchContext);
    Context context =
        new Context(fetchContext.context(), tables, Optional.ofNullable(header.file()));
    List<ChannelStage> stages = new ArrayList<>();
    List<TableInput> theirInputs = new ArrayList<>();
    for (Channel channel : topic.channels()) {
      ChannelColumns columns = bound.channels().get(stages.size());
      source.notes.addAll(columns.fields().notes());
      stages.add(new ChannelStage(channel, columns, header.fields(), context));
      theirInputs.add(inputs.inputOf(columns.table()));
    }
    source.extraColumns = bound.extraColumns();
    if (topic.refusesExtraColumns()) {
      bound.requireNoExtraColumns(source.name);
    }
    return new BatchLoader(this, source, stages, theirInputs, listener);
  }

  WorkerPool workerPool() {
    return workerPool;
  }

  RecordCounts recordCounts() {
    return recordCounts;
  }

  /** Notes that the operation has failed, and gives the first cause back to be thrown. */
  LoadException failed(LoadException cause) {
    if (failure == null) {
      failure = cause;
    }
    return failure;
  }

  /** Notes that a batch was lost half-way, and gives the fault back to be thrown. */
  OutOfMemoryError ranOutOfMemory(OutOfMemoryError fault) {
    outOfMemory = fault;
    return fault;
  }

  void requireRunning() {
    if (failure != null) {
      throw failure;
    }
    requireNotOver();
  }

  private void requireNotOver() {
    if (over) {
      throw new CancellationException("The fetch of topic " + topic.name() + " has ended.");
    }
  }

  @Override
  public void beforeCommit(Runnable check) {
    requireNotOver();
    lastChecks.add(check);
  }

  @Override
  public String topic() {
    return topic.name();
  }

  @Override
  public OperationContext operation() {
    return fetchContext.context();
  }

  @Override
  public List<String> files() {
    return fetchContext.request().command().files();
  }

  @Override
  public boolean optional() {
    return topic.optional();
  }

  @Override
  public Set<String> askedFields() {
    return FieldUses.askedBy(topic, fetchContext);
  }

  @Override
  public HeaderFit fitOf(List<String> fields) {
    return new HeaderFitter(fetchContext, topic).fitOf(fields);
  }

  @Override
  public ColumnType typeOf(String placeholder) {
    return Request.typesOf(placeholder, topic, fetchContext.dataset()).stream()
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(placeholder + " is no placeholder."));
  }

  @Override
  public Optional<FetchState> state() {
    return Optional.ofNullable(fetchContext.states().get(topic));
  }

  @Override
  public void takeInlineRows() {
    fetchContext.request().command().rows().ifPresent(rows -> InlineRows.deliver(rows, this));
  }
}
